op: lp_pool2d
extends: [_pool2d.yaml, _lp_pool.yaml]
summary: The p-norm of each window on NCHW images, with no needless overflow.
examples:
  - inputs: {x: [[[[1, -2, 4], [2, 4, 0]]]]}
    attributes: {kernel: [2, 2]}
    outputs: [[[[[5, 6]]]]]
