op: topk
summary: The k largest or smallest elements along an axis, in order, and their indices. Ties come in any order.
tags: [nn, sort]
dtypes: [int, uint, float]
inputs:
  x: {}
attributes:
  k: {range: [0, "x.shape[axis]"]}
  axis: {default: -1, axis_of: x}
  largest: {default: true, choices: [true, false]}
outputs: [values, indices]
reference: |
  first = x.shape[axis] - 1 - np.arange(k) if largest else np.arange(k)
  return np.take(np.sort(x, axis), first, axis), np.take(np.argsort(x, axis), first, axis)
properties:
  - (0 <= indices) & (indices < x.shape[axis])
  - np.diff(np.sort(indices, axis), axis=axis) > 0
  - |
    picked = np.take_along_axis(x, indices, axis)
    return (picked == values) | (np.isnan(picked) & np.isnan(values))
tolerance: exact
gradient: [x]
examples:
  - inputs: {x: [3, 9, 1, 7]}
    attributes: {k: 2}
    outputs: {values: [9, 7], indices: [1, 3]}
invalid:
  - shapes: {x: [3]}
    attributes: {k: 4}
    reason: k is more than the axis holds
