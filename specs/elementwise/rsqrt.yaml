op: rsqrt
extends: _unary.yaml
summary: 1 / sqrt(x).
tags: [core, elementwise]
reference: 1 / np.sqrt(x)
examples:
  - inputs: {x: [4, 2, 0]}
    outputs: [[0.5, 0.707106781, .inf]]
