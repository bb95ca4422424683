op: floor_divide
extends: _division.yaml
summary: x1 / x2, rounded down.
reference: x1 // x2
gradient: []  # it would be zero, and PyTorch raises for it
examples:
  - inputs: {x1: [7, -7, 7], x2: [2, 2, -2]}
    outputs: [[3, -4, -4]]
