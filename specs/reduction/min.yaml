op: min
extends: _nonempty.yaml
summary: The smallest element over some axes. NaN wins.
dtypes: [int, uint, float]
reference: np.min(x, axis, keepdims=keepdims)
tolerance: exact
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    outputs: [1]
