op: copysign
extends: _binary.yaml
summary: The magnitude of x1 with the sign of x2.
reference: np.copysign(x1, x2)
tolerance: exact
gradient: [x1]
examples:
  - inputs: {x1: [2, -3], x2: [-0.0, 5]}
    outputs: [[-2, 3]]
