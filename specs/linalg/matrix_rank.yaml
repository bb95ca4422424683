op: matrix_rank
extends: _cutoff.yaml
summary: How many singular values of each matrix are above rtol times the largest.
require:
  - m * n > 0
reference: np.linalg.matrix_rank(x, rtol=rtol)
gradient: []
examples:
  - inputs: {x: [[1, 2, 3], [2, 4, 6], [0, 1, 0]]}
    attributes: {rtol: 0.001}
    outputs: [2]
