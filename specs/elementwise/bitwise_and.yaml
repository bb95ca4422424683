op: bitwise_and
extends: _binary.yaml
summary: The bits set in both x1 and x2.
tags: [core, array_api, elementwise]
dtypes: [bool, int, uint]
reference: x1 & x2
gradient: []
examples:
  - inputs: {x1: [12, -1], x2: [10, 5]}
    outputs: [[8, 5]]
