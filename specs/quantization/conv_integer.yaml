op: conv_integer
extends: _convolution.yaml
summary: conv2d of x − x_zero_point with w − w_zero_point, in int32. Each filter may have its own zero point.
inputs:
  w: {shape: [groups * c_out, c_in, kh, kw], dtype: [int8, uint8]}
  x_zero_point: {shape: [], optional: true}
  w_zero_point: {shape: [[], [groups * c_out]], dtype: w.dtype, optional: true}
reference: _references.py:conv_integer
examples:
  - inputs: {x: [[[[2, 3, 101]]]], w: [[[[13, 2]]]], x_zero_point: 1, w_zero_point: 3}
    attributes: {padding: [0, 1]}
    outputs: [[[[[-1, 8, -80, 1000]]]]]
