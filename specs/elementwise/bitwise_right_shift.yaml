op: bitwise_right_shift
extends: _binary.yaml
summary: x1 shifted right by x2 bits, keeping its sign.
dtypes: [int, uint]
inputs:
  x2: {range: [0, 8 * x1.dtype.itemsize - 1]}
reference: x1 >> x2
gradient: []
examples:
  - inputs: {x1: [16, -7], x2: [4, 1]}
    outputs: [[1, -4]]
