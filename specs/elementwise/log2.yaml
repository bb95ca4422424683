op: log2
extends: _unary.yaml
summary: The logarithm to base 2.
dtypes: [float, complex]
reference: np.log2(x)
examples:
  - inputs: {x: [8, 3, 0]}
    outputs: [[3, 1.584962501, -.inf]]
  - inputs: {x: [0.5-2j]}
    outputs: [[1.04373142-1.91275057j]]
