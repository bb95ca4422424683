# What the reductions over no, one, several or all axes share.
tags: [array_api, reduction]
dtypes: [float]
inputs:
  x: {}
attributes:
  axis:
    default: null
    one_of: [{axis_of: x}, {axis_of: x, length: [0, x.ndim]}]
  keepdims: {default: false, choices: [false, true]}
gradient: [x]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: the axis is out of range
    must_refuse: true
