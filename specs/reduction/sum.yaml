op: sum
extends: _accumulating.yaml
summary: The sum over some axes.
tags: [core, array_api, reduction]
reference: np.sum(x, axis, dtype, keepdims=keepdims)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {axis: 0}
    outputs: [[5, 7, 9]]
  - inputs: {x: []}
    outputs: [0]
  - inputs: {x: [1+2j, 3-5j]}
    outputs: [4-3j]
