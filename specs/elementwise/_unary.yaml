# What the one-input elementwise operators share.
tags: [array_api, elementwise]
dtypes: [float]
inputs:
  x: {}
gradient: [x]
in_place: [x]
