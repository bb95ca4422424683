op: sinh
extends: _unary.yaml
summary: The hyperbolic sine.
dtypes: [float, complex]
reference: np.sinh(x)
examples:
  - inputs: {x: [0, -1]}
    outputs: [[0, -1.175201194]]
  - inputs: {x: [0.5-2j]}
    outputs: [[-0.216852163-1.02534739j]]
