op: eigh
extends: _hermitian.yaml
summary: The eigenvalues of each Hermitian matrix, in any order, and orthonormal eigenvectors as columns.
outputs: [eigenvalues, eigenvectors]
reference: tuple(np.linalg.eigh(x))
matched_reference: |
  w, v = np.linalg.eigh(x)
  order = order_like(w, eigenvalues)
  v = np.take_along_axis(v, order[..., None, :], -1)
  return np.take_along_axis(w, order, -1), v * signs_like(v, eigenvectors)
properties:
  - close_in_norm(eigenvectors.mT.conj() @ eigenvectors, np.eye(x.shape[-1]))
  - close_in_norm(x @ eigenvectors, eigenvectors * eigenvalues[..., None, :])
gradient:
  inputs: [x]
  dy_where: (True, x.dtype.kind != "c")  # a complex vector's phase is free to move with x
examples:
  - inputs: {x: [[1, 2], [2, -2]]}
    outputs: {eigenvalues: [-3, 2]}
