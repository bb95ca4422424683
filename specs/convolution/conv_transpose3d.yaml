op: conv_transpose3d
extends: [conv3d.yaml, _transposed.yaml]
summary: The transpose of conv3d, in which each element of x adds a scaled filter into the output.
inputs:
  x:  # large enough for the padding to leave something
    shape:
      - n
      - groups * c_in
      - layers + max(2 * padding[0] - dilation[0] * (kd - 1), 0)
      - rows + max(2 * padding[1] - dilation[1] * (kh - 1), 0)
      - columns + max(2 * padding[2] - dilation[2] * (kw - 1), 0)
  w: {shape: [groups * c_in, c_out, kd, kh, kw]}
  bias: {shape: [groups * c_out], optional: true}
examples:
  - inputs: {x: [[[[[1, 2]]], [[[3, 4]]]]], w: [[[[[1]], [[2]]]], [[[[10]], [[0]]]]], bias: [0]}
    attributes: {dilation: [2, 1, 1]}
    outputs: [[[[[[31, 42]], [[0, 0]], [[2, 4]]]]]]
invalid:
  - shapes: {x: [1, 3, 4, 4, 4], w: [2, 2, 1, 1, 1]}
    reason: x and w disagree on the channels
