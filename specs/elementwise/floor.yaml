op: floor
extends: _unary.yaml
summary: The greatest whole number that is not above x.
dtypes: [int, uint, float]
reference: np.floor(x)
tolerance: exact
examples:
  - inputs: {x: [-1.5, 0.25, 2]}
    outputs: [[-2, 0, 2]]
