op: eig
extends: _square.yaml
summary: The complex eigenvalues of each matrix, in any order, and eigenvectors of any length as columns.
outputs: [eigenvalues, eigenvectors]
reference: tuple(np.linalg.eig(x))
matched_reference: |
  w = np.linalg.eigvals(x)
  return np.take_along_axis(w, order_like(w, eigenvalues), -1), open_where(True, eigenvectors)
properties:
  - |
    v = eigenvectors / np.linalg.vector_norm(eigenvectors, axis=-2, keepdims=True)
    # Kernels first scale rows against columns, and their vectors are stable only for the scaled matrix.
    rows, columns = abs(x).sum(-1), abs(x).sum(-2)
    is_unbalanced = ((rows > 4 * columns) | (columns > 4 * rows)).any(-1)
    return is_unbalanced | close_in_norm(x + (x @ v - v * eigenvalues[..., None, :]), x)
gradient:
  inputs: [x]
  dy_where: (True, False)
examples:
  - inputs: {x: [[1, -2], [2, 1]]}
    outputs: {eigenvalues: [1+2j, 1-2j]}
