op: outer
summary: The product of each element of one vector with each of another.
tags: [array_api, linear]
dtypes: [int, uint, float, complex]
inputs:
  x1: {shape: [m]}
  x2: {shape: [n]}
reference: x1[:, None] * x2
gradient: [x1, x2]
examples:
  - inputs: {x1: [1, 2], x2: [3, 4, 5]}
    outputs: [[[3, 4, 5], [6, 8, 10]]]
invalid:
  - shapes: {x1: [2, 2], x2: [3]}
    reason: x1 is no vector
