op: cholesky
extends: _square.yaml
summary: The lower triangular L with x = L·Lᴴ, or Lᴴ.
inputs:
  x: {shape: [batch..., m, m], matrix: positive_definite}
attributes:
  upper: {default: false, choices: [false, true]}
reference: np.linalg.cholesky(x, upper=upper)
properties:
  - close_in_norm(y.mT.conj() @ y if upper else y @ y.mT.conj(), x)
examples:
  - inputs: {x: [[4, 2], [2, 10]]}
    outputs: [[[2, 0], [1, 3]]]
  - inputs: {x: [[4, 2], [2, 10]]}
    attributes: {upper: true}
    outputs: [[[2, 1], [0, 3]]]
  - inputs: {x: [[4, -2j], [2j, 10]]}
    attributes: {upper: true}
    outputs: [[[2, -1j], [0, 3]]]
