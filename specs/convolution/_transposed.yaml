# What makes a convolution of any rank a transposed one. w is (C, O/groups, *kernel).
attributes:
  output_padding:  # added at the end of each axis; None is all zeros
    default: null
    range: [0, 2]
    length: len(stride)
    value: "[extra % max(step, gap) for extra, step, gap in zip(output_padding, stride, dilation)]"
reference: |
  from opconform_specs._norms import by_channel, magnitudes
  from opconform_specs._sliding import fold

  kernel, counts, channels = w.shape[2:], x.shape[2:], groups * w.shape[1]
  axes = zip(counts, kernel, stride, padding, dilation, output_padding or [0] * len(kernel))
  extents = [(count - 1) * step + gap * (k - 1) + 1 + extra - 2 * p for count, k, step, p, gap, extra in axes]
  filters = w.reshape(groups, len(w) // groups, -1).mT
  windows = filters @ x.reshape(len(x), groups, len(w) // groups, prod(counts))
  y = fold(windows.reshape(len(x), channels, prod(kernel), *counts), extents, kernel, stride, padding, dilation)
  # A kernel may instead spread x out with zeros and convolve that, and so multiply any weight by zero.
  is_wild = ~np.isfinite(filters).reshape(channels, -1).all(1)
  # It also adds channels and taps in an order of its own, which may overflow where this one does not.
  is_wild = is_wild | np.isinf(magnitudes(filters).reshape(channels, -1).sum(1) * magnitudes(x).max(initial=0))
  y = open_where(by_channel(is_wild, y) & ~np.isnan(y), y)
  return y if bias is None else y + by_channel(bias, y)
