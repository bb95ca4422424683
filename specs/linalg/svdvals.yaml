op: svdvals
extends: _rectangular.yaml
summary: The singular values of each matrix, from the largest down.
reference: np.linalg.svdvals(x)
properties:
  - (y >= 0).all(-1) & (y[..., :-1] >= y[..., 1:]).all(-1)
examples:
  - inputs: {x: [[3, 0], [4, 5]]}  # xᵀ·x has the eigenvalues 45 and 5
    outputs: [[6.708204, 2.236068]]
