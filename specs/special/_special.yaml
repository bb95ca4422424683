# What the special functions of one input share.
extends: ../elementwise/_unary.yaml
tags: [special, elementwise]
