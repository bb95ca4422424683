# One stack of matrices, of any structure and scale.
tags: [array_api, linalg]
dtypes: [float32, float64, complex]
inputs:
  x: {shape: [batch..., m, n], matrix: general}
require:
  # Bounds the work: one matrix of order 160, or 100,000 small ones.
  - prod(batch) * (m * n * min(m, n) + 1e1 * (m + n)) <= 4.2e6
gradient: [x]
invalid:
  - shapes: {x: [3]}
    reason: x is no matrix
