op: sort
extends: _sorting.yaml
summary: The elements in order along an axis.
reference: np.flip(np.sort(x, axis), axis) if descending else np.sort(x, axis)
properties:
  - np.isnan(y).sum(axis) == np.isnan(x).sum(axis)
  - np.isnan(y) | np.isin(y, x)
  - np.isnan(y) | (y == (np.fmin if descending else np.fmax).accumulate(y, axis))
tolerance: exact
gradient: [x]
examples:
  - inputs: {x: [3, 1, 2]}
    outputs: [[1, 2, 3]]
intended:
  attributes.stable: Equal values look the same in any order.
