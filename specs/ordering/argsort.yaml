op: argsort
extends: _sorting.yaml
summary: The indices that put the elements in order along an axis. If stable, ties keep their order.
reference: |
  if descending:
      return x.shape[axis] - 1 - np.flip(np.argsort(np.flip(x, axis), axis, stable=stable), axis)
  return np.argsort(x, axis, stable=stable)
properties:
  - np.sort(np.moveaxis(y, axis, -1)) == np.arange(x.shape[axis])
  - |
    ordered = np.take_along_axis(x, y, axis)
    return np.isnan(ordered) | (ordered == (np.fmin if descending else np.fmax).accumulate(ordered, axis))
examples:
  - inputs: {x: [2, 5, 2, 1]}
    attributes: {descending: true}
    outputs: [[1, 0, 2, 3]]
