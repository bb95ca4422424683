# What the two-input elementwise operators share.
tags: [array_api, elementwise]
dtypes: [float]
inputs:
  x1: {}
  x2: {}
gradient: [x1, x2]
in_place: [x1, x2]
invalid:
  - shapes: {x1: [2, 3], x2: [2]}
    reason: the shapes do not broadcast
    must_refuse: true
