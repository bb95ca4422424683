op: round
extends: _unary.yaml
summary: The nearest whole number; halves go to the even one.
dtypes: [int, uint, float, complex]
reference: np.round(x)
tolerance: exact
examples:
  - inputs: {x: [0.5, 1.5, -2.5, 2.75]}
    outputs: [[0, 2, -2, 3]]
  - inputs: {x: [2.5-1.5j]}
    outputs: [[2-2j]]
