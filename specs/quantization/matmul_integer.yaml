op: matmul_integer
summary: (a − a_zero_point) @ (b − b_zero_point) in int32. A zero point is one number, or one for each row or column.
tags: [quantization, linear]
dtypes: [int8, uint8]
inputs:
  a: {shape: [batch..., m, k], broadcast: true}
  b: {shape: [batch..., k, n], broadcast: true, dtype: [int8, uint8]}
  a_zero_point: {shape: [[], ['m if a.ndim == 2 else (*a.shape[:-1], 1)']], optional: true}
  b_zero_point: {shape: [[], ['n if b.ndim == 2 else (*b.shape[:-2], 1, n)']], dtype: b.dtype, optional: true}
reference: _references.py:matmul_integer
examples:
  - inputs: {a: [[1, 2], [127, 4]], b: [[5, 6], [7, 127]], a_zero_point: 2, b_zero_point: [5, 0]}
    outputs: [[[0, -6], [4, 1004]]]
invalid:
  - shapes: {a: [2, 4], b: [3, 2]}
    reason: the inner sizes differ
