# What argmax and argmin share. The first of equal elements wins, and where NaN stands is open.
tags: [array_api, search]
dtypes: [int, uint, float]
inputs:
  x: {}
attributes:
  axis: {default: null, axis_of: x}
  keepdims: {default: false, choices: [false, true]}
require:
  - x.size if axis is None else x.shape[axis]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: the axis is out of range
