op: max
extends: _nonempty.yaml
summary: The largest element over some axes. NaN wins.
dtypes: [int, uint, float]
reference: np.max(x, axis, keepdims=keepdims)
tolerance: exact
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    outputs: [6]
