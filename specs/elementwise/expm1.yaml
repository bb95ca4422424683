op: expm1
extends: _unary.yaml
summary: eˣ − 1, accurate near 0.
dtypes: [float, complex]
reference: np.expm1(x)
examples:
  - inputs: {x: [1, 1e-10, -.inf]}
    outputs: [[1.718281828, 1e-10, -1]]
  - inputs: {x: [0.5-2j, inf+0j]}
    outputs: [[-1.68611014-1.49917801j, inf+0j]]
