op: divide
extends: _binary.yaml
summary: x1 / x2.
tags: [core, array_api, elementwise]
dtypes: [float, complex]
reference: x1 / x2
examples:
  - inputs: {x1: [1, -1, 0, 3], x2: [4, 0, 0, .inf]}
    outputs: [[0.25, -.inf, .nan, 0]]
  - inputs: {x1: [13+1j], x2: [3-5j]}
    outputs: [[1+2j]]
