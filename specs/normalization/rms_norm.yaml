op: rms_norm
extends: _normalizing.yaml
summary: Gives each row a root mean square of 1, then scales it.
sizes:
  d: [1, inf]
inputs:
  x: {shape: [rows..., d]}
  weight: {shape: [d]}
attributes:
  eps: {default: 1e-6, range: [1e-12, 1.0]}
reference: x / np.sqrt(np.mean(x * x, -1, keepdims=True) + eps) * weight
gradient: [x, weight]
examples:
  - inputs: {x: [[1, -3]], weight: [6, 1]}
    attributes: {eps: 4.0}
    outputs: [[[2, -1]]]
invalid:
  - shapes: {x: [2, 3], weight: [2]}
    reason: the weights are not as long as a row
