op: bitwise_or
extends: _binary.yaml
summary: The bits set in x1 or x2.
tags: [core, array_api, elementwise]
dtypes: [bool, int, uint]
reference: x1 | x2
gradient: []
examples:
  - inputs: {x1: [12, -1], x2: [10, 5]}
    outputs: [[14, -1]]
