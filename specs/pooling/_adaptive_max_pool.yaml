# Adaptive max pooling of any rank. NaN always wins.
extends: _adaptive_pool.yaml
reference: |
  from opconform_specs._sliding import adaptive_windows

  # A window with a NaN has no maximum to give its gradient to.
  x = open_gradient(np.isnan(x).any(tuple(range(2, x.ndim)), keepdims=True), x)
  for axis, count in enumerate(output_size, 2):
      x = adaptive_windows(x, axis, count, -inf)[0].max(axis)
  return x
tolerance: exact
