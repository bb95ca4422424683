# What sort and argsort share. Where NaN goes is open, so properties judge the slices that hold one.
tags: [array_api, sort]
dtypes: [int, uint, float]
inputs:
  x: {}
attributes:
  axis: {default: -1, axis_of: x}
  descending: {default: false, choices: [false, true]}
  stable: {default: true, choices: [true, false]}
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: the axis is out of range
