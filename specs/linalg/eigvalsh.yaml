op: eigvalsh
extends: _hermitian.yaml
summary: The eigenvalues of each Hermitian matrix, in any order.
reference: np.linalg.eigvalsh(x)
matched_reference: |
  w = np.linalg.eigvalsh(x)
  return np.take_along_axis(w, order_like(w, y), -1)
examples:
  - inputs: {x: [[1, 2], [2, -2]]}
    outputs: [[-3, 2]]
  - inputs: {x: [[2, -1j], [1j, 2]]}
    outputs: [[1, 3]]
