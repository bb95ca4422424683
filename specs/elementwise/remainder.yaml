op: remainder
extends: _division.yaml
summary: What floor_divide leaves over. It has the sign of x2.
reference: x1 % x2
examples:
  - inputs: {x1: [7, -7, 7], x2: [3, 3, -3]}
    outputs: [[1, 2, -2]]
