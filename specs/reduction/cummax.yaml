op: cummax
extends: _running_extreme.yaml
summary: The largest element so far along an axis, and its index.
reference: |
  best = np.maximum.accumulate(x, axis)
  places = np.where((x == best) | np.isnan(x), np.indices(x.shape, sparse=True)[axis], 0)
  return best, open_where(True, np.maximum.accumulate(places, axis))
examples:
  - inputs: {x: [1, 3, 2, 4]}
    attributes: {axis: 0}
    outputs: {values: [1, 3, 3, 4], indices: [0, 1, 1, 3]}
