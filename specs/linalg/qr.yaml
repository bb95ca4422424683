op: qr
extends: _rectangular.yaml
summary: Q with orthonormal columns and an upper triangular R, with x = Q·R. The signs of Q's columns are free.
inputs:
  x: {shape: [batch..., m, n], matrix: full_rank}
attributes:
  mode: {default: reduced, choices: [reduced, complete]}
require:
  - mode == "reduced" or prod(batch) * m * m <= 1.8e4
outputs: [Q, R]
reference: tuple(np.linalg.qr(x, mode))
matched_reference: |
  q, r = np.linalg.qr(x, mode)
  signs = signs_like(q, Q)
  return q * signs, r * signs.mT.conj()
properties:
  - close_in_norm(Q.mT.conj() @ Q, np.eye(Q.shape[-1]))
  - close_in_norm(Q @ R, x)
  - np.imag(np.linalg.diagonal(R)) == 0
examples:
  - inputs: {x: [[3, 10], [4, 5]]}
    outputs: {Q: [[-0.6, -0.8], [-0.8, 0.6]], R: [[-5, -10], [0, -5]]}
