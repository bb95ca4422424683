op: fmod
extends: _division.yaml
summary: What is left over when the quotient is truncated. It has the sign of x1.
tags: [elementwise]
reference: np.fmod(x1, x2)
examples:
  - inputs: {x1: [7, -7, 7], x2: [3, 3, -3]}
    outputs: [[1, -1, 1]]
