op: divide_backward
summary: The gradients of c = a / b, from b, c and the gradient of c.
tags: [core, backward]
dtypes: [float]
inputs:
  b: {shape: [dims...], broadcast: true}
  c: {shape: [dims...]}
  dc: {shape: [dims...]}
outputs: [da, db]
reference: |
  padded = (1,) * (c.ndim - b.ndim) + b.shape
  broadcast = tuple(axis for axis, size in enumerate(padded) if size == 1)
  return dc / b, np.sum(-dc * c / b, axis=broadcast).reshape(b.shape)
examples:
  - inputs: {b: [2], c: [3, 5], dc: [1, 2]}
    outputs: {da: [0.5, 1], db: [-6.5]}
invalid:
  - shapes: {b: [2], c: [2, 3], dc: [2, 3]}
    reason: b does not broadcast to the shape of c
