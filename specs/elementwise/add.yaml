op: add
extends: _binary.yaml
summary: x1 + x2.
tags: [core, array_api, elementwise]
dtypes: [int, uint, float, complex]
reference: x1 + x2
tolerance: exact  # the standard asks for correct rounding
examples:
  - inputs: {x1: [[1], [2]], x2: [10, 20, 30]}
    outputs: [[[11, 21, 31], [12, 22, 32]]]
  - inputs: {x1: [1+2j], x2: [3-5j]}
    outputs: [[4-3j]]
