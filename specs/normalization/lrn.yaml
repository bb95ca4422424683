op: lrn
summary: Local response normalisation, which divides by a power of the sum of squares over nearby channels.
tags: [nn, normalization]
dtypes: [float]
sizes:
  c: [1, inf]
  spatial: [1, 3]
inputs:
  x: {shape: [n, c, spatial...]}
attributes:
  size: {choices: [5, 3, 1, 2, 4, 7, 9]}  # an even window reaches further up than down
  alpha: {default: 1e-4, range: [1e-5, 2.0]}
  beta: {default: 0.75, one_of: [{range: [0.1, 2.0]}, {choices: [0.5, 1.0]}]}
  bias: {default: 1.0, range: [0.01, 4.0]}
require: [0 not in spatial]
reference: |
  widths = [(0, 0), ((size - 1) // 2, size // 2), *[(0, 0)] * (x.ndim - 2)]
  squares = np.lib.stride_tricks.sliding_window_view(np.pad(x * x, widths), size, 1).sum(-1)
  return x / (bias + alpha / size * squares) ** beta
gradient: [x]
examples:
  - inputs: {x: [[[2], [2], [-4]]]}
    attributes: {size: 2, alpha: 2.0, beta: 0.5, bias: 1.0}
    outputs: [[[[0.666667], [0.436436], [-0.970143]]]]
invalid:
  - shapes: {x: [1, 3, 2, 2]}
    attributes: {size: 0}
    reason: the window is empty
