op: avg_pool3d
extends: [_pool3d.yaml, _avg_pool.yaml]
summary: The mean of each window on NCDHW volumes, with or without the padding in the count.
examples:
  - inputs: {x: [[[[[1, 2]], [[3, 6]]]]]}
    attributes: {kernel: [2, 1, 2], padding: [0, 0, 1]}
    outputs: [[[[[[2, 3, 4]]]]]]
