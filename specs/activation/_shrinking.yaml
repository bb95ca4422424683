# What the operators share that give zero between −lambd and lambd.
extends: ../elementwise/_unary.yaml
tags: [nn, activation]
attributes:
  lambd: {default: 0.5, range: [0.0, 8.0]}
