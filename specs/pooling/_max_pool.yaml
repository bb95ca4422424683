# Max pooling of any rank.
attributes:
  ceil_mode: {default: false, choices: [false, true]}
reference: |
  from opconform_specs._sliding import pool

  # A window with a NaN has no maximum to give its gradient to.
  x = open_gradient(np.isnan(x).any(tuple(range(2, x.ndim)), keepdims=True), x)
  widths = []
  for size, k, step, p in zip(x.shape[2:], kernel, stride, padding):
      last = (size + 2 * p - k + (step - 1) * ceil_mode) // step * step
      last -= step * (last >= size + p)  # no window starts in the trailing padding
      widths.append((p, max(last + k - size - p, 0)))
  return pool(np.max, np.pad(x, [(0, 0), (0, 0), *widths], constant_values=-inf), kernel, stride)
tolerance: exact
