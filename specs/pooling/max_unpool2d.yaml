op: max_unpool2d
extends: _pool2d.yaml
summary: Puts each element at its index in an image of zeros. As in PyTorch, indices count within a channel.
inputs:
  x: {shape: [n, c, rows, columns]}
  indices:  # distinct within a channel
    shape: [n, c, rows, columns]
    dtype: int64
    range: [0, 1000]
    value: |
      room = prod((size - 1) * step + k - 2 * p for size, k, step, p in zip(x.shape[2:], kernel, stride, padding))
      spacing = max(room // (rows * columns), 1)
      order = np.argsort(indices.reshape(n, c, rows * columns), stable=True).reshape(indices.shape)
      return order * spacing + indices % spacing
require:
  - all((size - 1) * step + k - 2 * p >= size for size, k, step, p in zip(x.shape[2:], kernel, stride, padding))
reference: |
  extents = [(size - 1) * step + k - 2 * p for size, k, step, p in zip(x.shape[2:], kernel, stride, padding)]
  flat = (*x.shape[:2], prod(x.shape[2:]))
  y = np.zeros_like(x, shape=(*x.shape[:2], prod(extents)))
  np.put_along_axis(y, indices.reshape(flat), x.reshape(flat), -1)
  return y.reshape(*x.shape[:2], *extents)
examples:
  - inputs: {x: [[[[5, 7]], [[1, 2]]]], indices: [[[[4, 3]], [[0, 6]]]]}
    attributes: {kernel: [2, 2], stride: [2, 2]}
    outputs: [[[[[0, 0, 0, 7], [5, 0, 0, 0]], [[1, 0, 0, 0], [0, 0, 2, 0]]]]]
invalid:
  - inputs: {x: [[[[5]]]], indices: [[[[4]]]]}
    attributes: {kernel: [2, 2]}
    reason: an index lies past the image
