op: erfc
extends: _unary.yaml
summary: 1 − erf(x).
tags: [elementwise]
reference: special.erfc(x)
examples:
  - inputs: {x: [0, 1, -.inf]}
    outputs: [[1, 0.157299207, 2]]
