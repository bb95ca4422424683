op: sign
extends: _unary.yaml
summary: −1, 0 or 1. NaN stays NaN.
dtypes: [int, uint, float, complex]
reference: np.sign(x)
tolerance: {float: exact}
examples:
  - inputs: {x: [-3, 0, 2, .nan]}
    outputs: [[-1, 0, 1, .nan]]
  - inputs: {x: [0.5-2j]}
    outputs: [[0.242535625-0.9701425j]]
