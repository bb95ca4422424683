op: instance_norm
extends: _normalizing.yaml
summary: Gives each channel of each sample zero mean and unit variance, then scales and shifts it.
sizes:
  c: [1, inf]
  spatial: [1, 3]
inputs:
  x: {shape: [n, c, spatial...]}
  weight: {shape: [c]}
  bias: {shape: [c]}
require: [0 not in spatial]
reference: |
  from opconform_specs._norms import by_channel, moments

  _, centred, variance = moments(x, tuple(range(2, x.ndim)))
  # With a copy for each sample, their gradients are summed in two stages, as a kernel's are.
  weight, bias = (np.broadcast_to(by_channel(vector, x), variance.shape) for vector in (weight, bias))
  return centred * (weight / np.sqrt(variance + eps)) + bias
examples:
  - inputs: {x: [[[1, 3]], [[7, 7]]], weight: [4], bias: [1]}
    attributes: {eps: 3.0}
    outputs: [[[[-1, 3]], [[1, 1]]]]
invalid:
  - shapes: {x: [1, 3, 2], weight: [2], bias: [2]}
    reason: the weights are not one for each channel
