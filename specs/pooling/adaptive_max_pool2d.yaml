op: adaptive_max_pool2d
extends: _adaptive_max_pool.yaml
summary: The largest element of each of a given number of windows that cover NCHW images.
sizes:
  spatial: [2, 2]
examples:
  - inputs: {x: [[[[1, 2, 6], [3, 6, 2]]]]}
    attributes: {output_size: [1, 2]}
    outputs: [[[[[6, 6]]]]]
  - shapes: {x: [1, 1, 26, 14]}  # a ratio rounded to float32 moves a start, and an end
    attributes: {output_size: [22, 26]}
invalid:
  - shapes: {x: [1, 1, 4, 4]}
    attributes: {output_size: [-1, -1]}
    reason: a size is negative
