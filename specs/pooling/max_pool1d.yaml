op: max_pool1d
extends: [_pool1d.yaml, _max_pool.yaml]
summary: The largest element of each window on NCL sequences. Padding never wins, and NaN always does.
examples:
  - inputs: {x: [[[-1, -5, -3, -2, -9]]]}
    attributes: {kernel: [2], stride: [2], ceil_mode: true}
    outputs: [[[[-1, -2, -9]]]]
