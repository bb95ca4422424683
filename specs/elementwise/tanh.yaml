op: tanh
extends: _unary.yaml
summary: The hyperbolic tangent.
dtypes: [float, complex]
reference: np.tanh(x)
examples:
  - inputs: {x: [0, 1, -.inf]}
    outputs: [[0, 0.761594156, -1]]
  - inputs: {x: [0.5-2j]}
    outputs: [[1.32128658+0.850878121j]]
