op: isfinite
extends: _unary.yaml
summary: Whether x is neither an infinity nor NaN.
dtypes: [int, uint, float, complex]
reference: np.isfinite(x)
gradient: []
examples:
  - inputs: {x: [1, -.inf, .nan]}
    outputs: [[true, false, false]]
  - inputs: {x: [1+infj, 1+1j]}
    outputs: [[false, true]]
