op: shrink
extends: _shrinking.yaml
summary: x + bias for x < −lambd, x − bias for x > lambd, else 0, as it is for NaN.
attributes:
  bias: {default: 0.0, range: [-8.0, 8.0]}
reference: np.where(x < -lambd, x + bias, np.where(x > lambd, x - bias, 0))
examples:
  - inputs: {x: [-2, -1.5, 0, 1, 4]}
    attributes: {lambd: 1.5, bias: 0.25}
    outputs: [[-1.75, 0, 0, 0, 3.75]]
