op: eigvals
extends: _square.yaml
summary: The eigenvalues of each matrix, complex even if it is real, in any order.
reference: np.linalg.eigvals(x)
matched_reference: |
  w = np.linalg.eigvals(x)
  return np.take_along_axis(w, order_like(w, y), -1)
properties:
  # Each may be ill conditioned, but their mean never is.
  - close_in_norm(x + (y - np.linalg.diagonal(x)).mean(-1)[..., None, None] * np.eye(x.shape[-1]), x)
examples:
  - inputs: {x: [[1, -2], [2, 1]]}
    outputs: [[1+2j, 1-2j]]
