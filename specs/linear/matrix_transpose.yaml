op: matrix_transpose
extends: _matrices.yaml
summary: Each matrix with its rows as columns.
reference: x.mT
examples:
  - inputs: {x: [[[1, 0, 1], [1, 1, 0]]]}
    outputs: [[[[1, 1], [0, 1], [1, 0]]]]
