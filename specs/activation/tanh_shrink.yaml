op: tanh_shrink
extends: ../elementwise/_unary.yaml
summary: x − tanh(x).
tags: [nn, activation]
# It is defined as this difference, so near zero its error is relative to x.
reference: x - np.tanh(x)
examples:
  - inputs: {x: [0, 1, -20]}
    outputs: [[0, 0.238405844, -19]]
