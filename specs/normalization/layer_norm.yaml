op: layer_norm
extends: _normalizing.yaml
summary: Gives each row zero mean and unit variance, then scales and shifts it.
sizes:
  d: [1, inf]
inputs:
  x: {shape: [rows..., d]}
  weight: {shape: [d]}
  bias: {shape: [d]}
reference: |
  from opconform_specs._norms import moments

  _, centred, variance = moments(x, -1)
  return centred / np.sqrt(variance + eps) * weight + bias
examples:
  - inputs: {x: [[1, 3]], weight: [2, 1], bias: [0, 10]}
    attributes: {eps: 3.0}
    outputs: [[[-1, 10.5]]]
invalid:
  - shapes: {x: [2, 3], weight: [2], bias: [2]}
    reason: the weights are not as long as a row
