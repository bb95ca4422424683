op: maximum
extends: _binary.yaml
summary: The larger of x1 and x2. NaN wins.
dtypes: [int, uint, float]
reference: np.maximum(x1, x2)
tolerance: exact
examples:
  - inputs: {x1: [1, 5, .nan], x2: [2, 4, 0]}
    outputs: [[2, 5, .nan]]
