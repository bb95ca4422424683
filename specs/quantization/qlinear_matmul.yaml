op: qlinear_matmul
summary: The product of two quantised matrices, quantised. A scale is one number, or one for each row or column.
tags: [quantization, linear]
dtypes: [int8, uint8]
inputs:
  a: {shape: [batch..., m, k], broadcast: true}
  a_scale:
    shape: [[], ['m if a.ndim == 2 else (*a.shape[:-1], 1)']]
    dtype: [float32, float32, float32, float16, bfloat16]
    range: [-6, -2]
    value: 2**a_scale
  a_zero_point: {shape: a_scale.shape...}
  b: {shape: [batch..., k, n], broadcast: true, dtype: [int8, uint8]}
  b_scale:
    shape: [[], ['n if b.ndim == 2 else (*b.shape[:-2], 1, n)']]
    dtype: a_scale.dtype
    range: [-6, -2]
    value: 2**b_scale
  b_zero_point: {shape: b_scale.shape..., dtype: b.dtype}
  y_scale:  # so that some results saturate, and most do not
    shape: []
    dtype: a_scale.dtype
    range: [-12, -1]
    value: 2**y_scale * (k + 1) ** 0.75
  y_zero_point: {shape: []}
reference: _references.py:qlinear_matmul
examples:  # [[1, 2], [50, 0]] @ [[2], [6]] is [[14], [100]]
  - inputs:
      a: [[3, 5], [101, 1]]
      a_scale: 0.5
      a_zero_point: 1
      b: [[3], [5]]
      b_scale: 2
      b_zero_point: 2
      y_scale: 16
      y_zero_point: 10
    outputs: [[[11], [16]]]
invalid:
  - shapes: {a: [2, 4], b: [3, 2], a_scale: [], b_scale: []}
    reason: the inner sizes differ
