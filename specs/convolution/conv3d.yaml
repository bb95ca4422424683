op: conv3d
extends: _conv.yaml
summary: The cross-correlation of NCDHW volumes with filters, in groups of channels.
sizes:
  layers: [1, inf]
  rows: [1, inf]
  columns: [1, inf]
  kd: [1, 7]
  kh: [1, 7]
  kw: [1, 7]
inputs:
  x:  # at least as large as the filter's reach
    shape:
      - n
      - groups * c_in
      - layers + max(dilation[0] * (kd - 1) - 2 * padding[0], 0)
      - rows + max(dilation[1] * (kh - 1) - 2 * padding[1], 0)
      - columns + max(dilation[2] * (kw - 1) - 2 * padding[2], 0)
  w: {shape: [groups * c_out, c_in, kd, kh, kw]}
  bias: {shape: [groups * c_out], optional: true}
attributes:
  stride: {default: [1, 1, 1], range: [1, 2], length: 3}
  padding: {default: [0, 0, 0], range: [0, 2], length: 3}
  dilation: {default: [1, 1, 1], range: [1, 2], length: 3}
  groups: {default: 1, range: [1, 3]}
examples:
  - inputs: {x: [[[[[1, 2]], [[3, 4]]]]], w: [[[[[1]], [[10]]]]], bias: [1]}
    attributes: {padding: [1, 0, 0]}
    outputs: [[[[[[11, 21]], [[32, 43]], [[4, 5]]]]]]
invalid:
  - shapes: {x: [1, 3, 4, 4, 4], w: [2, 2, 1, 1, 1]}
    reason: x and w disagree on the channels
  - shapes: {x: [1, 2, 4, 4, 4], w: [3, 1, 1, 1, 1]}
    attributes: {groups: 2}
    reason: the groups do not divide the filters
