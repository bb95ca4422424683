op: pow
extends: _binary.yaml
summary: x1 to the power x2.
tags: [core, array_api, elementwise]
dtypes: [int, uint, float, complex]
inputs:
  x2: {range: {int: [0, 70], uint: [0, 70]}}  # a negative power of an integer is not defined
reference: np.power(x1, x2)
examples:
  - inputs: {x1: [2, -3, 0, 5], x2: [6, 3, 0, 1]}
    outputs: [[64, -27, 1, 5]]
  - inputs: {x1: [1j, 1+1j], x2: [1j, 2]}
    outputs: [[0.207879576+0j, 0+2j]]
