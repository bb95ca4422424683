op: conv_transpose1d
extends: [conv1d.yaml, _transposed.yaml]
summary: The transpose of conv1d, in which each element of x adds a scaled filter into the output.
inputs:
  x:  # large enough for the padding to leave something
    shape:
      - n
      - groups * c_in
      - length + max(2 * padding[0] - dilation[0] * (k - 1), 0)
  w: {shape: [groups * c_in, c_out, k]}
  bias: {shape: [groups * c_out], optional: true}
examples:
  - inputs: {x: [[[1, 2]]], w: [[[1, 10, 100]]], bias: [1]}
    attributes: {stride: [2], output_padding: [1]}
    outputs: [[[[2, 11, 103, 21, 201, 1]]]]
invalid:
  - shapes: {x: [1, 3, 4], w: [2, 2, 1]}
    reason: x and w disagree on the channels
