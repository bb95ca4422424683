op: conv1d
extends: _conv.yaml
summary: The cross-correlation of NCL sequences with filters, in groups of channels.
sizes:
  length: [1, inf]
  k: [1, 8200]  # a direct gradient takes k steps for each element of x, which is at least as long
inputs:
  x:  # at least as large as the filter's reach
    shape:
      - n
      - groups * c_in
      - length + max(dilation[0] * (k - 1) - 2 * padding[0], 0)
  w: {shape: [groups * c_out, c_in, k]}
  bias: {shape: [groups * c_out], optional: true}
attributes:
  stride: {default: [1], range: [1, 4], length: 1}
  padding: {default: [0], range: [0, 4], length: 1}
  dilation: {default: [1], range: [1, 3], length: 1}
  groups: {default: 1, range: [1, 3]}
examples:
  - inputs: {x: [[[1, 2, 3, 4], [5, 6, 7, 8]]], w: [[[1, 10]], [[-1, 1]]], bias: [0, 100]}
    attributes: {dilation: [2], groups: 2}
    outputs: [[[[31, 42], [102, 102]]]]
invalid:
  - shapes: {x: [1, 3, 4], w: [2, 2, 1]}
    reason: x and w disagree on the channels
  - shapes: {x: [1, 2, 4], w: [3, 1, 1]}
    attributes: {groups: 2}
    reason: the groups do not divide the filters
