op: negative
extends: _unary.yaml
summary: −x.
dtypes: [int, float, complex]
reference: -x
tolerance: exact
examples:
  - inputs: {x: [-3, 2]}
    outputs: [[3, -2]]
  - inputs: {x: [1-2j]}
    outputs: [[-1+2j]]
