op: dynamic_quantize_linear
summary: x as uint8, with the scale and zero point that just cover its values and 0. The scale of zeros is 1.
tags: [quantization]
dtypes: [float32]
inputs:
  x: {range: [-1e38, 1e38]}
outputs: [y, scale, zero_point]
require:
  - x.size >= 1
reference: _references.py:dynamic_quantize_linear
examples:
  - inputs: {x: [-10, 0, 3.2, 500]}
    outputs: {y: [0, 5, 7, 255], scale: 2, zero_point: 5}
  - inputs: {x: [0, 0]}
    outputs: {y: [0, 0], scale: 1, zero_point: 0}
