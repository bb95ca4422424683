op: greater_equal
extends: _binary.yaml
summary: Whether x1 ≥ x2.
dtypes: [int, uint, float]
reference: x1 >= x2
gradient: []
examples:
  - inputs: {x1: [1, 2, 3, .nan], x2: 2}
    outputs: [[false, true, true, false]]
