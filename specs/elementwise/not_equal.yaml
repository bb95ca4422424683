op: not_equal
extends: _binary.yaml
summary: Whether x1 differs from x2. NaN differs from everything.
dtypes: [bool, int, uint, float, complex]
reference: x1 != x2
gradient: []
examples:
  - inputs: {x1: [1, 2, 3, .nan], x2: 2}
    outputs: [[true, false, true, true]]
  - inputs: {x1: [1+2j, 1+2j], x2: [1+2j, 1-2j]}
    outputs: [[false, true]]
