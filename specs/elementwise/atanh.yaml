op: atanh
extends: _unary.yaml
summary: The inverse hyperbolic tangent.
dtypes: [float, complex]
reference: np.arctanh(x)
examples:
  - inputs: {x: [0, 0.5, -1]}
    outputs: [[0, 0.549306144, -.inf]]
  - inputs: {x: [0.5-2j, 2-0j]}
    outputs: [[0.0964156202-1.12655644j, 0.549306144-1.57079633j]]
