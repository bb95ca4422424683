# Quantised NCHW convolutions, with the attributes of conv2d. The padding holds x's zero point.
tags: [quantization, convolution]
dtypes: [int8, uint8]
sizes:
  c_in: [1, inf]
  c_out: [1, inf]
  rows: [1, inf]
  columns: [1, inf]
  kh: [1, 5]
  kw: [1, 5]
inputs:
  x:  # at least as large as the filter's reach
    shape:
      - n
      - groups * c_in
      - rows + max(dilation[0] * (kh - 1) - 2 * padding[0], 0)
      - columns + max(dilation[1] * (kw - 1) - 2 * padding[1], 0)
attributes:
  stride: {default: [1, 1], range: [1, 3], length: 2}
  padding: {default: [0, 0], range: [0, 2], length: 2}
  dilation: {default: [1, 1], range: [1, 3], length: 2}
  groups: {default: 1, range: [1, 3]}
invalid:
  - shapes: {x: [1, 3, 4, 4], w: [2, 2, 1, 1]}
    reason: x and w disagree on the channels
