op: square
extends: _unary.yaml
summary: x times x.
tags: [core, array_api, elementwise]
dtypes: [int, uint, float, complex]
reference: x * x
examples:
  - inputs: {x: [-3, 0, 11]}
    outputs: [[9, 0, 121]]
  - inputs: {x: [0.5-2j]}
    outputs: [[-3.75-2j]]
