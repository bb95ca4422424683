op: adaptive_max_pool3d
extends: _adaptive_max_pool.yaml
summary: The largest element of each of a given number of windows that cover NCDHW volumes.
sizes:
  spatial: [3, 3]
examples:
  - inputs: {x: [[[[[1, 3]], [[-5, -7]]]]]}
    attributes: {output_size: [3, 1, 1]}
    outputs: [[[[[[3]], [[3]], [[-5]]]]]]
invalid:
  - shapes: {x: [1, 1, 4, 4, 4]}
    attributes: {output_size: [-1, -1, -1]}
    reason: a size is negative
