# What the convolutions of every rank share.
tags: [nn, convolution]
dtypes: [float]
sizes:
  c_in: [1, inf]
  c_out: [1, inf]
reference: |
  from opconform_specs._norms import by_channel, untracked
  from opconform_specs._sliding import unfold

  if not np.isfinite(untracked(w)).all():
      # For x's gradient, a kernel may spread dy out with zeros, and so multiply any weight by zero.
      is_wild = ~np.isfinite(w).reshape(groups, len(w) // groups, w.shape[1], -1).all((1, 3))
      x = open_gradient(by_channel(is_wild.reshape(-1), x), x)
  patches = unfold(x, w.shape[2:], stride, padding, dilation)
  counts, terms = patches.shape[3:], prod(w.shape[1:])
  y = w.reshape(groups, -1, terms) @ patches.reshape(len(x), groups, terms, prod(counts))
  y = y.reshape(len(x), len(w), *counts)
  if any(padding):  # a kernel may multiply it by a weight or skip it, which differ only for NaN
    y = open_where(by_channel(np.isnan(w).reshape(len(w), -1).any(1), y), y)
  return y if bias is None else y + by_channel(bias, y)
gradient: [x, w, bias]
