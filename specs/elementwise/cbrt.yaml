op: cbrt
extends: _unary.yaml
summary: The real cube root.
tags: [core, elementwise]
reference: np.cbrt(x)
examples:
  - inputs: {x: [-8, 2, 27]}
    outputs: [[-2, 1.25992105, 3]]
