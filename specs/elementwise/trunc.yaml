op: trunc
extends: _unary.yaml
summary: x rounded towards zero.
dtypes: [int, uint, float]
reference: np.trunc(x)
tolerance: exact
examples:
  - inputs: {x: [-1.5, 0.75, 2]}
    outputs: [[-1, 0, 2]]
