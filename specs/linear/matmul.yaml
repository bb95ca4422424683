op: matmul
summary: The matrix product, over broadcast batch axes. A vector stands for one row or one column.
tags: [core, array_api, linear]
dtypes: [int, uint, float, complex]
inputs:
  x1: {shape: [[batch..., m, k], [k]], broadcast: true}
  x2: {shape: [[batch..., k, n], [k]], broadcast: true}
reference: x1 @ x2
gradient: [x1, x2]
examples:
  - inputs: {x1: [[1, 2], [3, 4]], x2: [[5, 6], [7, 8]]}
    outputs: [[[19, 22], [43, 50]]]
  - inputs: {x1: [1, 2, 3], x2: [4, 5, 6]}
    outputs: [32]
  - inputs: {x1: [1j, 2], x2: [1j, 1+1j]}
    outputs: [1+2j]
invalid:
  - shapes: {x1: [2, 4], x2: [3, 2]}
    reason: the inner sizes differ
    must_refuse: true
  - shapes: {x1: [], x2: [2, 2]}
    reason: x1 has rank 0
    must_refuse: true
  - shapes: {x1: [2, 1, 3], x2: [3, 3, 1]}
    reason: the batch axes do not broadcast
