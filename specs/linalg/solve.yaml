op: solve
extends: _square.yaml
summary: The y for which x1 @ y is x2, over broadcast batch axes. Only an x2 of rank 1 is a vector.
inputs:
  x: null
  x1: {shape: [batch..., m, m], broadcast: true, matrix: full_rank}
  x2: {shape: [[batch..., m, k], [m]], broadcast: true}
require:
  - prod(batch) * m * k <= 1.4e5
reference: np.linalg.solve(x1, x2)
gradient: [x1, x2]
examples:
  - inputs: {x1: [[0, 2], [3, 1]], x2: [4, 5]}
    outputs: [[1, 2]]
  - inputs: {x1: [[[1, 0], [0, 2]], [[4, 0], [1, 1]]], x2: [[4, 8], [2, 6]]}
    outputs: [[[[4, 8], [1, 3]], [[1, 2], [1, 4]]]]
invalid:
  - shapes: {x1: [2, 3], x2: [2]}
    reason: x1 is not square
  - shapes: {x1: [2, 2], x2: [3, 1]}
    reason: x2 has not one row for each of x1's
