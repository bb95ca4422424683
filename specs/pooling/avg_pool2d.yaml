op: avg_pool2d
extends: [_pool2d.yaml, _avg_pool.yaml]
summary: The mean of each window on NCHW images, with or without the padding in the count.
examples:
  - inputs: {x: [[[[2, 4, 9]]]]}
    attributes: {kernel: [1, 2], stride: [1, 2], padding: [0, 1]}
    outputs: [[[[[2, 6.5]]]]]
