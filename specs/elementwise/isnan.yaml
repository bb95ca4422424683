op: isnan
extends: _unary.yaml
summary: Whether x is NaN.
dtypes: [int, uint, float, complex]
reference: np.isnan(x)
gradient: []
examples:
  - inputs: {x: [1, .inf, .nan]}
    outputs: [[false, false, true]]
  - inputs: {x: [1+nanj, inf+1j]}
    outputs: [[true, false]]
