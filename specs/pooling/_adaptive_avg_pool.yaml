# Adaptive average pooling of any rank.
extends: _adaptive_pool.yaml
reference: |
  from opconform_specs._norms import magnitudes
  from opconform_specs._sliding import adaptive_windows

  def window_sums(images):
      counts = 1
      for axis, count in enumerate(output_size, 2):
          windows, lengths = adaptive_windows(images, axis, count, 0)
          images, counts = windows.sum(axis), counts * lengths
      return images, counts

  y = np.divide(*window_sums(x))
  return open_where(np.isinf(window_sums(magnitudes(x))[0]) & ~np.isnan(y), y)  # in a kernel's own order
