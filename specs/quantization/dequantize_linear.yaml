op: dequantize_linear
extends: _linear.yaml
summary: (x − zero_point)·scale, in the dtype of scale.
inputs:
  x: {}
  scale:
    shape:
      - ['(*x.shape[:axis], -(-x.shape[axis] // block_size), *x.shape[axis:][1:]) if block_size else ()']
      - ['(*x.shape[:axis], -(-x.shape[axis] // block_size), *x.shape[axis:][1:]) if block_size else x.shape[axis]']
    dtype: [float32, float32, float32, float16, bfloat16]
    range: [-8, 2]
    value: 2**scale
  zero_point: {shape: scale.shape..., range: {float8: [0, 0]}, value: zero_point + 0, optional: true}  # not -0
outputs:
  y: {dtype: scale.dtype}
reference: _references.py:dequantize_linear
examples:
  - inputs: {x: [0, 3, 127], scale: 2, zero_point: 3}
    outputs: [[-6, 0, 248]]
    dtypes: [int8, uint8, int16, uint16]
  - inputs: {x: [[1, 2], [3, 4]], scale: [0.5, 4], zero_point: [0, 0]}
    attributes: {axis: 0}
    outputs: [[[0.5, 1], [12, 16]]]
