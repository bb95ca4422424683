op: atan2
extends: _binary.yaml
summary: The angle of the point (x2, x1).
reference: np.arctan2(x1, x2)
examples:
  - inputs: {x1: [1, 0, -1], x2: [1, -1, 0]}
    outputs: [[0.785398163, 3.141592654, -1.570796327]]
