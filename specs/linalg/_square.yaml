# One stack of square matrices, of any structure and scale.
tags: [array_api, linalg]
dtypes: [float32, float64, complex]
inputs:
  x: {shape: [batch..., m, m], matrix: general}
require:
  # Bounds the work: one matrix of order 134, 1,400 small ones, or rarely more than 16 bits can count.
  - prod(batch) * (m * m + 1.2e1) <= 1.8e4 or m <= 2 and 6.5536e4 < prod(batch) < 6.6e4
gradient: [x]
invalid:
  - shapes: {x: [3]}
    reason: x is no matrix
  - shapes: {x: [2, 3]}
    reason: x is not square
