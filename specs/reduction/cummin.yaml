op: cummin
extends: _running_extreme.yaml
summary: The smallest element so far along an axis, and its index.
reference: |
  best = np.minimum.accumulate(x, axis)
  places = np.where((x == best) | np.isnan(x), np.indices(x.shape, sparse=True)[axis], 0)
  return best, open_where(True, np.maximum.accumulate(places, axis))
examples:
  - inputs: {x: [4, 2, 3, 1]}
    attributes: {axis: 0}
    outputs: {values: [4, 2, 2, 1], indices: [0, 1, 1, 3]}
