op: conv2d
extends: _conv.yaml
summary: The cross-correlation of NCHW images with filters, in groups of channels.
sizes:
  rows: [1, inf]
  columns: [1, inf]
  kh: [1, 32]
  kw: [1, 32]
inputs:
  x:  # at least as large as the filter's reach
    shape:
      - n
      - groups * c_in
      - rows + max(dilation[0] * (kh - 1) - 2 * padding[0], 0)
      - columns + max(dilation[1] * (kw - 1) - 2 * padding[1], 0)
  w: {shape: [groups * c_out, c_in, kh, kw]}
  bias: {shape: [groups * c_out], optional: true}
attributes:
  stride: {default: [1, 1], range: [1, 3], length: 2}
  padding: {default: [0, 0], range: [0, 2], length: 2}
  dilation: {default: [1, 1], range: [1, 3], length: 2}
  groups: {default: 1, range: [1, 3]}
examples:
  - inputs: {x: [[[[1, 2, 3], [4, 5, 6]]]], w: [[[[1, -1]]]], bias: [10]}
    attributes: {stride: [1, 2], padding: [0, 1]}
    outputs: [[[[[9, 9], [6, 9]]]]]
invalid:
  - shapes: {x: [1, 3, 4, 4], w: [2, 2, 1, 1]}
    reason: x and w disagree on the channels
  - shapes: {x: [1, 2, 4, 4], w: [3, 1, 1, 1]}
    attributes: {groups: 2}
    reason: the groups do not divide the filters
