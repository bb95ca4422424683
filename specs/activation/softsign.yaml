op: softsign
extends: ../elementwise/_unary.yaml
summary: x / (1 + |x|).
tags: [core, activation]
reference: x / (1 + np.abs(x))
examples:
  - inputs: {x: [-3, 0, 1]}
    outputs: [[-0.75, 0, 0.5]]
