op: cosine_similarity
summary: The dot product along an axis of x1 and x2, each divided by its norm or by eps if that is larger.
tags: [nn, loss]
dtypes: [float]
inputs:
  x1: {shape: [dims...]}
  x2: {shape: [dims...], broadcast: true}
attributes:
  axis: {default: 1, axis_of: x1}
  eps: {default: 1e-8, range: [1e-12, 0.5]}
reference: |
  a, b = (
      x / np.maximum(np.linalg.vector_norm(x, axis=axis, keepdims=True), eps)
      for x in np.broadcast_arrays(x1, x2)
  )
  return np.sum(a * b, axis)
gradient: [x1, x2]
examples:
  - inputs: {x1: [[3, 4], [1, 0]], x2: [[4, 3], [-2, 0]]}
    outputs: [[0.96, -1]]
  - inputs: {x1: [[0.25, 0]], x2: [[3, 4]]}
    attributes: {eps: 0.5}
    outputs: [[0.3]]
invalid:
  - shapes: {x1: [2, 3], x2: [2, 4]}
    reason: the shapes do not broadcast
