op: matrix_power
extends: _square.yaml
summary: Each matrix times itself n times, or its inverse if n is negative.
attributes:
  n: {one_of: [{range: [-4, 4]}, {choices: [0, 1, 2, 3, 5, 6, 7, 8, 13, 16, 33, -1, -7]}]}
require:
  - prod(batch) * m * m * m * abs(n) <= 7e6
reference: np.linalg.matrix_power(x, n)
examples:
  - inputs: {x: [[1, 1], [1, 0]]}
    attributes: {n: 6}
    outputs: [[[13, 8], [8, 5]]]
  - inputs: {x: [[1, 2], [0, 1]]}
    attributes: {n: -3}
    outputs: [[[1, -6], [0, 1]]]
