op: conv_transpose2d
extends: [conv2d.yaml, _transposed.yaml]
summary: The transpose of conv2d, in which each element of x adds a scaled filter into the output.
inputs:
  x:  # large enough for the padding to leave something
    shape:
      - n
      - groups * c_in
      - rows + max(2 * padding[0] - dilation[0] * (kh - 1), 0)
      - columns + max(2 * padding[1] - dilation[1] * (kw - 1), 0)
  w: {shape: [groups * c_in, c_out, kh, kw]}
  bias: {shape: [groups * c_out], optional: true}
examples:
  - inputs: {x: [[[[1, 2], [3, 4]]]], w: [[[[1, 10]], [[0, -1]]]], bias: [0, 5]}
    attributes: {padding: [0, 1]}
    outputs: [[[[[12], [34]], [[4], [2]]]]]
invalid:
  - shapes: {x: [1, 3, 4, 4], w: [2, 2, 1, 1]}
    reason: x and w disagree on the channels
