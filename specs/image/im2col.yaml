op: im2col
extends: _columns.yaml
summary: Copies each window of a zero-padded NCHW image into a column. PyTorch calls it unfold.
inputs:
  x:  # at least as large as a window's reach
    shape:
      - n
      - c
      - rows + max(dilation[0] * (kernel[0] - 1) - 2 * padding[0], 0)
      - columns + max(dilation[1] * (kernel[1] - 1) - 2 * padding[1], 0)
reference: |
  from opconform_specs._sliding import unfold

  windows = unfold(x, kernel, stride, padding, dilation)
  return windows.reshape(len(x), prod(windows.shape[1:3]), prod(windows.shape[3:]))
examples:
  - inputs: {x: [[[[1, 2, 3], [4, 5, 6]]]]}
    attributes: {kernel: [2, 2], stride: [1, 2], padding: [0, 1]}
    outputs: [[[[0, 2], [1, 3], [0, 5], [4, 6]]]]
invalid:
  - shapes: {x: [1, 1, 2, 2]}
    attributes: {kernel: [2, 2], stride: [0, 0]}
    reason: a stride is zero
