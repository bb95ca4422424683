op: hard_swish
extends: ../elementwise/_unary.yaml
summary: x times x/6 + 1/2 clipped to [0, 1].
tags: [nn, activation]
reference: x * np.clip(x / 6 + 0.5, 0, 1)
examples:
  - inputs: {x: [-4, -1.5, 1.5, 4]}
    outputs: [[0, -0.375, 1.125, 4]]
