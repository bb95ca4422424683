op: positive
extends: _unary.yaml
summary: x itself.
dtypes: [int, uint, float]
reference: +x
tolerance: exact
examples:
  - inputs: {x: [-3, 2]}
    outputs: [[-3, 2]]
