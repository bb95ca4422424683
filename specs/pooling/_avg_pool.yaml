# Average pooling of any rank.
attributes:
  count_include_pad: {default: false, choices: [false, true]}
reference: |
  from opconform_specs._norms import magnitudes
  from opconform_specs._sliding import pool

  def window_sums(images):
      return pool(np.sum, np.pad(images, [(p, p) for p in (0, 0, *padding)]), kernel, stride)

  is_whole = count_include_pad or not any(padding)
  counts = prod(kernel) if is_whole else window_sums(np.broadcast_to(1, (1, 1, *x.shape[2:])))
  y = window_sums(x) / counts
  return open_where(np.isinf(window_sums(magnitudes(x))) & ~np.isnan(y), y)  # in a kernel's own order
