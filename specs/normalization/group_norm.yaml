op: group_norm
extends: _normalizing.yaml
summary: Gives each group of channels zero mean and unit variance, then scales and shifts each channel.
sizes:
  per_group: [1, inf]
inputs:
  x: {shape: [n, groups * per_group, spatial...]}
  weight: {shape: [groups * per_group]}
  bias: {shape: [groups * per_group]}
attributes:
  groups: {default: 1, range: [1, 4]}
  eps: {default: 1e-5, range: [1e-12, 1.0]}
require: [0 not in spatial]
reference: |
  from opconform_specs._norms import moments

  _, centred, variance = moments(x.reshape(len(x), groups, x.shape[1] // groups, prod(x.shape[2:])), (2, 3))
  scale = weight.reshape(groups, -1, 1) / np.sqrt(variance + eps)
  return (centred * scale + bias.reshape(groups, -1, 1)).reshape(x.shape)
examples:
  - inputs: {x: [[[1, 3], [7, 7]]], weight: [2, 1], bias: [0, 5]}
    attributes: {groups: 2, eps: 3.0}
    outputs: [[[[-1, 1], [5, 5]]]]
invalid:
  - shapes: {x: [1, 3, 2], weight: [3], bias: [3]}
    attributes: {groups: 2}
    reason: the groups do not divide the channels
