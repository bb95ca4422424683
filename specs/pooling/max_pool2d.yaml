op: max_pool2d
extends: [_pool2d.yaml, _max_pool.yaml]
summary: The largest element of each window on NCHW images. Padding never wins, and NaN always does.
examples:
  - inputs: {x: [[[[-1, -5, -3], [-4, -2, -6]]]]}
    attributes: {kernel: [2, 2], stride: [2, 2], ceil_mode: true}
    outputs: [[[[[-1, -3]]]]]
