op: adaptive_max_pool1d
extends: _adaptive_max_pool.yaml
summary: The largest element of each of a given number of windows that cover NCL sequences.
sizes:
  spatial: [1, 1]
examples:
  - inputs: {x: [[[1, 2, 6, 4, 8]]]}
    attributes: {output_size: [3]}
    outputs: [[[[2, 6, 8]]]]
invalid:
  - shapes: {x: [1, 1, 4]}
    attributes: {output_size: [-1]}
    reason: a size is negative
