op: equal
extends: _binary.yaml
summary: Whether x1 equals x2. NaN equals nothing.
tags: [core, array_api, elementwise]
dtypes: [bool, int, uint, float, complex]
reference: x1 == x2
gradient: []
examples:
  - inputs: {x1: [1, .nan, 0], x2: [1, .nan, -0.0]}
    outputs: [[true, false, true]]
  - inputs: {x1: [1+2j, 1+2j], x2: [1+2j, 1-2j]}
    outputs: [[true, false]]
