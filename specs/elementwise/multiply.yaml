op: multiply
extends: _binary.yaml
summary: x1 times x2.
tags: [core, array_api, elementwise]
dtypes: [int, uint, float, complex]
reference: x1 * x2
tolerance: {float: exact}  # the standard asks for correct rounding
examples:
  - inputs: {x1: [[1, 2], [3, 4]], x2: [5, 0]}
    outputs: [[[5, 0], [15, 0]]]
  - inputs: {x1: [1+2j], x2: [3-5j]}
    outputs: [[13+1j]]
