# What fftshift and ifftshift share.
tags: [array_api, fourier]
dtypes: [float, complex]
inputs:
  x: {}
attributes:
  axes:
    default: null
    one_of: [{axis_of: x}, {axis_of: x, length: [1, x.ndim]}]
require:
  - x.ndim >= 1
gradient: [x]
invalid:
  - shapes: {x: [2, 4]}
    attributes: {axes: 2}
    reason: the axis is out of range
