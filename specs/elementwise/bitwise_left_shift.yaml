op: bitwise_left_shift
extends: _binary.yaml
summary: x1 shifted left by x2 bits.
dtypes: [int, uint]
inputs:
  x2: {range: [0, 8 * x1.dtype.itemsize - 1]}
reference: x1 << x2
gradient: []
examples:
  - inputs: {x1: [1, 3], x2: [4, 1]}
    outputs: [[16, 6]]
