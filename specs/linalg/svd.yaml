op: svd
extends: _rectangular.yaml
summary: Orthonormal U and Vh, and S from the largest down, with x = U·diag(S)·Vh. Each pair's sign is free.
attributes:
  full_matrices: {default: true, choices: [false, true, false]}
require:
  - not full_matrices or prod(batch) * max(m * m, n * n) <= 1.8e4
outputs: [U, S, Vh]
reference: tuple(np.linalg.svd(x, full_matrices))
matched_reference: |
  u, s, vh = np.linalg.svd(x, full_matrices)
  return u * signs_like(u, U), s, vh * signs_like(vh.mT, Vh.mT).mT
properties:
  - (S >= 0).all(-1) & (S[..., :-1] >= S[..., 1:]).all(-1)
  - close_in_norm(U.mT.conj() @ U, np.eye(U.shape[-1]))
  - close_in_norm(Vh @ Vh.mT.conj(), np.eye(Vh.shape[-2]))
  - close_in_norm((U[..., :S.shape[-1]] * S[..., None, :]) @ Vh[..., :S.shape[-1], :], x)
gradient:
  inputs: [x]
  # A complex vector's phase is free to move with x, and so are the vectors past the first min(m, n).
  dy_where: |
    is_real, k = x.dtype.kind != "c", min(x.shape[-2:])
    left, right = (np.arange(side if full_matrices else k) < k for side in x.shape[-2:])
    return left & is_real, True, right[:, None] & is_real
examples:
  - inputs: {x: [[3, 0], [4, 5]]}  # xᵀ·x has the eigenvalues 45 and 5
    outputs: {S: [6.708204, 2.236068]}
