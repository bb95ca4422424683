op: erfinv
extends: _special.yaml
summary: The inverse of the error function. It is ±∞ at ±1, and NaN beyond.
reference: special.erfinv(x)
examples:
  - inputs: {x: [0, 0.5, -1, 2]}
    outputs: [[0, 0.476936276, -.inf, .nan]]
