op: subtract
extends: _binary.yaml
summary: x1 - x2.
tags: [core, array_api, elementwise]
dtypes: [int, uint, float, complex]
reference: x1 - x2
tolerance: exact  # the standard asks for correct rounding
examples:
  - inputs: {x1: 9, x2: [1, 2, 9]}
    outputs: [[8, 7, 0]]
  - inputs: {x1: [1+2j], x2: [3-5j]}
    outputs: [[-2+7j]]
