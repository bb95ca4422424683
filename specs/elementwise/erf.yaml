op: erf
extends: _unary.yaml
summary: The error function.
tags: [elementwise]
reference: special.erf(x)
examples:
  - inputs: {x: [0, 1, -.inf]}
    outputs: [[0, 0.842700793, -1]]
