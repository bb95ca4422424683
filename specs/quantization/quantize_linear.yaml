op: quantize_linear
extends: _linear.yaml
summary: x/scale + zero_point, rounded to even and saturated, in the dtype of zero_point. NaN as an integer is open.
inputs:
  x: {dtype: [float32, float32, float32, float16, bfloat16]}
  scale:
    shape:
      - ['(*x.shape[:axis], -(-x.shape[axis] // block_size), *x.shape[axis:][1:]) if block_size else ()']
      - ['(*x.shape[:axis], -(-x.shape[axis] // block_size), *x.shape[axis:][1:]) if block_size else x.shape[axis]']
    dtype: x.dtype
    range: [-8, 2]
    value: 2 ** np.where(scale % 1 < 0.3, np.floor(scale), scale)
  zero_point: {shape: scale.shape..., range: {float8: [0, 0]}, value: zero_point + 0}  # not -0
attributes:
  saturate: {default: true, choices: [true, false]}  # if not, float8 overflows to infinity or NaN
outputs:
  y: {dtype: zero_point.dtype}
reference: _references.py:quantize_linear
tolerance: exact
examples:
  - inputs: {x: [0, 1, 3, 5, -3, 1000, -1000], scale: 2, zero_point: 10}
    outputs: [[10, 10, 12, 12, 8, 255, 0]]
    dtypes: [uint8]
  - inputs: {x: [[1, 1], [-2, -100]], scale: [0.5, 0.25], zero_point: [1, -1]}
    outputs: [[[3, 3], [-3, -128]]]
    dtypes: [int8]
  - inputs: {x: [[4, 8, 12]], scale: [[2, 4]], zero_point: [[0, 1]]}
    attributes: {block_size: 2}
    outputs: [[[2, 4, 4]]]
    dtypes: [int8, uint8, int16, uint16]
  - inputs: {x: [34, 38, 200, 2000, -.inf], scale: 2, zero_point: 0}
    outputs: [[16, 20, 96, 448, -448]]
    dtypes: [float8_e4m3fn]
  - inputs: {x: [18, 22, 1e6], scale: 2, zero_point: 0}
    attributes: {saturate: false}
    outputs: [[8, 12, .inf]]
    dtypes: [float8_e5m2]
