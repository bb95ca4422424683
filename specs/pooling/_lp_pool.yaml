# Lp pooling of any rank. As in ONNX, it takes magnitudes, so an odd p gives no negative sum.
attributes:
  p: {default: 2, range: [1, 4]}
reference: |
  from opconform_specs._norms import lp_norm
  from opconform_specs._sliding import pool

  padded = np.pad(x, [(width, width) for width in (0, 0, *padding)])
  y = pool(lambda windows, axis: lp_norm(windows, axis, p), padded, kernel, stride)
  # That is a norm of norms. A kernel may add up a window in one sum, and so err as this 1 does.
  term = np.ones_like(x, shape=()) / 3
  return y * (np.broadcast_to(term, prod(kernel)).mean() / term) ** (1 / p) if len(kernel) > 1 else y
