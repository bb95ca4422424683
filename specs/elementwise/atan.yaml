op: atan
extends: _unary.yaml
summary: The inverse tangent.
dtypes: [float, complex]
reference: np.arctan(x)
examples:
  - inputs: {x: [0, 1, -.inf]}
    outputs: [[0, 0.785398163, -1.570796327]]
  - inputs: {x: [0.5-2j]}
    outputs: [[1.42154686-0.50037j]]
