op: max_pool3d
extends: [_pool3d.yaml, _max_pool.yaml]
summary: The largest element of each window on NCDHW volumes. Padding never wins, and NaN always does.
examples:
  - inputs: {x: [[[[[-1, -7]], [[-3, -4]]]]]}
    attributes: {kernel: [2, 1, 1], padding: [1, 0, 0]}
    outputs: [[[[[[-1, -7]], [[-1, -4]], [[-3, -4]]]]]]
