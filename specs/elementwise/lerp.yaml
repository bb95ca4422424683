op: lerp
summary: start + weight·(end − start). The weight may lie outside [0, 1].
tags: [elementwise]
dtypes: [float]
inputs:
  start: {}
  end: {}
  weight: {}
# From the nearer end, so that weights of 0 and 1 give the ends themselves.
reference: |
  start, end, weight = np.broadcast_arrays(start, end, weight)
  span = end - start
  return np.where(np.abs(weight) < 0.5, start + weight * span, end - (1 - weight) * span)
gradient: [start, end, weight]
in_place: [start, end, weight]
examples:
  - inputs: {start: [1, 2, 3], end: 5, weight: [0.25, 1, -2]}
    outputs: [[2, 5, -1]]
invalid:
  - shapes: {start: [2, 3], end: [2], weight: []}
    reason: the shapes do not broadcast
