op: diagonal
extends: _matrices.yaml
summary: One diagonal of each matrix, above the main one if the offset is positive.
attributes:
  offset: {default: 0, range: [-m - 1, n + 1]}
reference: np.linalg.diagonal(x, offset=offset)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {offset: 1}
    outputs: [[2, 6]]
