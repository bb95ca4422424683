# What the operators that read one stack of matrices element by element share.
tags: [array_api, linear]
dtypes: [bool, int, uint, float, complex]
inputs:
  x: {shape: [batch..., m, n]}
gradient: [x]
invalid:
  - shapes: {x: [3]}
    reason: x is no matrix
