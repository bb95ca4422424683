op: exp2
extends: _unary.yaml
summary: 2 to the power x.
tags: [elementwise]
reference: np.exp2(x)
examples:
  - inputs: {x: [0, 10, -0.5, -.inf]}
    outputs: [[1, 1024, 0.707106781, 0]]
