# One scale and zero point for the tensor, for each slice along an axis, or for each block along it.
# The dtype under test is the quantised one. The zero point of float8 is 0.
tags: [quantization]
dtypes: [int8, uint8, int16, uint16, float8]
attributes:
  axis: {default: 1, range: ['-max(x.ndim, 1)', 'max(x.ndim, 1) - 1']}
  block_size: {default: 0, choices: [0, 2, 0, 32]}
invalid:
  - shapes: {x: [2, 3], scale: [2], zero_point: [2]}
    reason: there is not one scale for each slice along the axis
  - shapes: {x: [2, 3], scale: [3], zero_point: [3]}
    attributes: {axis: 2}
    reason: the axis is out of range
