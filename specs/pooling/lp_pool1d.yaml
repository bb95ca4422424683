op: lp_pool1d
extends: [_pool1d.yaml, _lp_pool.yaml]
summary: The p-norm of each window on NCL sequences, with no needless overflow.
examples:
  - inputs: {x: [[[1, -2, 4]]]}
    attributes: {kernel: [2], padding: [1], p: 1}
    outputs: [[[[1, 3, 6, 4]]]]
