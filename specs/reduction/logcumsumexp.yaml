op: logcumsumexp
extends: _scan.yaml
summary: The logarithm of the running sum of exponentials along an axis.
reference: np.logaddexp.accumulate(x, axis)
examples:
  - inputs: {x: [-.inf, -1000, -1000, 0, 1]}
    attributes: {axis: 0}
    outputs: [[-.inf, -1000, -999.3068528, 0, 1.313261688]]
