op: logaddexp
extends: _binary.yaml
summary: log(e^x1 + e^x2).
reference: np.logaddexp(x1, x2)
examples:
  - inputs: {x1: [0, 1000, 2], x2: [0, 1000, -.inf]}
    outputs: [[0.693147181, 1000.693147, 2]]
