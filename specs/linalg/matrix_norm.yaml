op: matrix_norm
extends: _rectangular.yaml
summary: A norm of each matrix, with no needless overflow.
inputs:
  x: {shape: [batch..., m, n]}
attributes:
  keepdims: {default: false, choices: [false, true]}
  ord: {default: fro, choices: [fro, nuc, 1, 2, .inf, -1, -2, -.inf]}
require:
  - ord in ("fro", "nuc") or m * n > 0
  - ord not in ("nuc", 2, -2) or np.isfinite(x).all()
reference: np.linalg.matrix_norm(x, keepdims=keepdims, ord=ord)
examples:
  - inputs: {x: [[1, -2], [2, 4]]}
    outputs: [5]
  - inputs: {x: [[1, -2], [3, 4]]}
    attributes: {ord: 1}
    outputs: [6]
  - inputs: {x: [[1, -2], [3, 4]]}
    attributes: {ord: -.inf, keepdims: true}
    outputs: [[[3]]]
  - inputs: {x: [[0, -3, 0], [4, 0, 0]]}
    attributes: {ord: nuc}
    outputs: [7]
invalid:
  - shapes: {x: [3]}
    reason: x is no matrix
  - shapes: {x: [2, 2]}
    attributes: {ord: 3}
    reason: a matrix has no norm of that order
