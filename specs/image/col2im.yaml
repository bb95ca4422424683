op: col2im
extends: _columns.yaml
summary: Adds each column into its window of an NCHW image, as the transpose of im2col. PyTorch calls it fold.
inputs:
  x: {shape: [n, c * prod(kernel), rows * columns]}
attributes:
  image_shape:
    range: [0, 2]  # what lies past the last window
    length: 2
    value: |
      axes = zip((rows, columns), kernel, stride, padding, dilation, image_shape)
      return [(count - 1) * step + gap * (k - 1) + 1 - 2 * p + extra % step for count, k, step, p, gap, extra in axes]
require: [min(image_shape) >= 1]
reference: |
  from opconform_specs._sliding import fold, window_counts

  counts = window_counts(image_shape, kernel, stride, padding, dilation)
  windows = x.reshape(len(x), x.shape[1] // prod(kernel), prod(kernel), *counts)
  return fold(windows, image_shape, kernel, stride, padding, dilation)
examples:
  - inputs: {x: [[[1, 2], [10, 20]]]}
    attributes: {image_shape: [1, 3], kernel: [1, 2]}
    outputs: [[[[[1, 12, 20]]]]]
invalid:
  - shapes: {x: [1, 2, 3]}
    attributes: {image_shape: [1, 3], kernel: [1, 2]}
    reason: there are more columns than windows
