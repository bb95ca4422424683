op: signbit
extends: _unary.yaml
summary: Whether the sign bit of x is set.
reference: np.signbit(x)
gradient: []
examples:
  - inputs: {x: [0.0, -0.0, -2]}
    outputs: [[false, true, true]]
