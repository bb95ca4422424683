op: std
extends: _reduction.yaml
summary: The square root of var.
attributes:
  correction: {default: 0.0, choices: [0, 1, 1.0, 2, 0.5]}
  keepdims: {default: false, choices: [false, true]}
reference: np.std(x, axis, correction=correction, keepdims=keepdims)
examples:
  - inputs: {x: [1, 1, 5, 5]}
    outputs: [2]
