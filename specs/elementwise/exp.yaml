op: exp
extends: _unary.yaml
summary: e to the power x.
tags: [core, array_api, elementwise]
dtypes: [float, complex]
reference: np.exp(x)
examples:
  - inputs: {x: [0, 1, -.inf]}
    outputs: [[1, 2.718281828, 0]]
  - inputs: {x: [0.5-2j, -inf+1j]}
    outputs: [[-0.686110141-1.49917801j, 0+0j]]
