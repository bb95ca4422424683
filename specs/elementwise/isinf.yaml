op: isinf
extends: _unary.yaml
summary: Whether x is an infinity.
dtypes: [int, uint, float, complex]
reference: np.isinf(x)
gradient: []
examples:
  - inputs: {x: [1, -.inf, .nan]}
    outputs: [[false, true, false]]
  - inputs: {x: [nan+infj, nan+1j]}
    outputs: [[true, false]]
