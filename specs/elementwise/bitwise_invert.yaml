op: bitwise_invert
extends: _unary.yaml
summary: Every bit of x flipped.
dtypes: [bool, int, uint]
reference: ~x
gradient: []
examples:
  - inputs: {x: [0, 5, -1]}
    outputs: [[-1, -6, 0]]
