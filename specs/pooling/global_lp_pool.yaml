op: global_lp_pool
extends: [_planes.yaml, _lp_pool.yaml]
summary: The p-norm of each channel, with no needless overflow. The spatial axes stay, with size 1.
reference: |
  from opconform_specs._norms import lp_norm

  axes = tuple(range(2, x.ndim))
  return np.expand_dims(lp_norm(x, axes, p), axes)
examples:
  - inputs: {x: [[[3, -4], [0, 0]]]}
    outputs: [[[[5], [0]]]]
