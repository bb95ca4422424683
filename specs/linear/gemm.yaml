op: gemm
summary: alpha·a·b + beta·c, with a or b transposed on request and c broadcast to the product.
tags: [onnx, linear]
dtypes: [float]
inputs:
  a: {shape: ["(k, m) if trans_a else (m, k)"]}
  b: {shape: ["(n, k) if trans_b else (k, n)"]}
  c: {shape: [[m, n], [n], [1, n], [m, 1], [1], []], optional: true}
attributes:
  alpha: {default: 1.0, range: [-4.0, 4.0]}
  beta: {default: 1.0, range: [-4.0, 4.0]}
  trans_a: {default: false, choices: [false, true]}
  trans_b: {default: false, choices: [false, true]}
reference: |
  a, b = a.T if trans_a else a, b.T if trans_b else b
  y = alpha * (a @ b)
  if alpha != 1:  # a kernel may scale a factor instead of the sum, which differs at the ends of the range
      is_lost = lambda x: ~np.isfinite(alpha * x) | ((alpha * x == 0) & (x != 0) & (alpha != 0))
      y = open_where(is_lost(a).any(1)[:, None] | is_lost(b).any(0), y)
  # With a zero for beta, BLAS does not read c.
  return y if c is None else open_where(~np.isfinite(c) & (beta == 0), y + beta * np.broadcast_to(c, y.shape))
gradient: [a, b, c]
examples:
  - inputs: {a: [[1, 2], [3, 4]], b: [[5, 6], [7, 8]], c: [10, 20]}
    attributes: {alpha: 0.5, beta: 2.0, trans_a: true}
    outputs: [[[33, 55], [39, 62]]]
  - inputs: {a: [[1, 2]], b: [[3, 4], [5, 6], [0, -1]]}
    attributes: {trans_b: true}
    outputs: [[[11, 17, -2]]]
invalid:
  - shapes: {a: [2, 3], b: [4, 2]}
    reason: the inner sizes differ
  - shapes: {a: [2, 3], b: [3, 4], c: [3]}
    reason: c does not broadcast to the product
