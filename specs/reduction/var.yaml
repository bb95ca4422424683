op: var
extends: _reduction.yaml
summary: The variance over some axes, divided by N − correction. It is NaN unless that is positive.
attributes:
  correction: {default: 0.0, choices: [0, 1, 1.0, 2, 0.5]}
  keepdims: {default: false, choices: [false, true]}
reference: np.var(x, axis, correction=correction, keepdims=keepdims)
examples:
  - inputs: {x: [1, 2, 3, 6]}
    outputs: [3.5]
