op: minimum
extends: _binary.yaml
summary: The smaller of x1 and x2. NaN wins.
dtypes: [int, uint, float]
reference: np.minimum(x1, x2)
tolerance: exact
examples:
  - inputs: {x1: [1, 5, 0], x2: [2, 4, .nan]}
    outputs: [[1, 4, .nan]]
