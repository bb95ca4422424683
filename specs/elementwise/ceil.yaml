op: ceil
extends: _unary.yaml
summary: The least whole number that is not below x.
dtypes: [int, uint, float]
reference: np.ceil(x)
tolerance: exact
examples:
  - inputs: {x: [-1.5, 0.25, 2]}
    outputs: [[-1, 1, 2]]
