op: adaptive_avg_pool1d
extends: _adaptive_avg_pool.yaml
summary: The mean of each of a given number of windows that cover NCL sequences.
sizes:
  spatial: [1, 1]
examples:
  - inputs: {x: [[[1, 2, 6, 4, 8]]]}
    attributes: {output_size: [3]}
    outputs: [[[[1.5, 4, 6]]]]
invalid:
  - shapes: {x: [1, 1, 4]}
    attributes: {output_size: [-1]}
    reason: a size is negative
