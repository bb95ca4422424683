op: qlinear_conv
extends: _convolution.yaml
summary: conv2d of quantised tensors, quantised. The bias has the scale x_scale·w_scale and no zero point.
inputs:
  x_scale: {shape: [], dtype: float32, range: [-6, -2], value: 2**x_scale}
  x_zero_point: {shape: []}
  w: {shape: [groups * c_out, c_in, kh, kw], dtype: [int8, uint8]}
  w_scale: {shape: [[], [groups * c_out]], dtype: float32, range: [-6, -2], value: 2**w_scale}
  w_zero_point: {shape: w_scale.shape..., dtype: w.dtype}
  y_scale:  # so that some results saturate, and most do not
    shape: []
    dtype: float32
    range: [-12, -1]
    value: 2**y_scale * prod(w.shape[1:]) ** 0.75
  y_zero_point: {shape: []}
  bias: {shape: [groups * c_out], dtype: int32, range: [-50000, 50000], optional: true}
reference: _references.py:qlinear_conv
examples:  # the sums are 8 and −80, and with the bias 13 and −75
  - inputs:
      x: [[[[2, 3, 101]]]]
      x_scale: 0.5
      x_zero_point: 1
      w: [[[[13, 2]]]]
      w_scale: 2
      w_zero_point: 3
      y_scale: 4
      y_zero_point: 20
      bias: [5]
    outputs: [[[[[23, 1]]]]]
