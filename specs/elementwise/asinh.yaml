op: asinh
extends: _unary.yaml
summary: The inverse hyperbolic sine.
dtypes: [float, complex]
reference: np.arcsinh(x)
examples:
  - inputs: {x: [0, 1, -.inf]}
    outputs: [[0, 0.881373587, -.inf]]
  - inputs: {x: [0.5-2j]}
    outputs: [[1.3618009-1.29304207j]]
