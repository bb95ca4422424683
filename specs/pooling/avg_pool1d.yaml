op: avg_pool1d
extends: [_pool1d.yaml, _avg_pool.yaml]
summary: The mean of each window on NCL sequences, with or without the padding in the count.
examples:
  - inputs: {x: [[[3, 6, 9]]]}
    attributes: {kernel: [3], padding: [1], count_include_pad: true}
    outputs: [[[[3, 6, 5]]]]
