op: gelu
extends: ../elementwise/_unary.yaml
summary: x times the normal distribution function of x, or its approximation by tanh.
tags: [nn, activation]
attributes:
  approximate: {default: none, choices: [none, tanh]}
reference: |
  if approximate == "tanh":
      return x * (0.5 + 0.5 * np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
  return x * special.ndtr(x)
examples:
  - inputs: {x: [0, 1, -1]}
    outputs: [[0, 0.841344746, -0.158655254]]
  - inputs: {x: [1]}
    attributes: {approximate: tanh}
    outputs: [[0.841191991]]
