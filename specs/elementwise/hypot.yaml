op: hypot
extends: _binary.yaml
summary: √(x1² + x2²), with no needless overflow.
reference: np.hypot(x1, x2)
examples:
  - inputs: {x1: [3, .inf], x2: [-4, .nan]}
    outputs: [[5, .inf]]
