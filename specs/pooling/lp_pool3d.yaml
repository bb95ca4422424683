op: lp_pool3d
extends: [_pool3d.yaml, _lp_pool.yaml]
summary: The p-norm of each window on NCDHW volumes, with no needless overflow.
examples:
  - inputs: {x: [[[[[3]], [[-4]], [[5]]]]]}
    attributes: {kernel: [3, 1, 1], p: 3}
    outputs: [[[[[[6]]]]]]
