op: batch_norm
extends: _normalizing.yaml
summary: Normalises each channel, on axis 1, by a given mean and variance, then scales and shifts it.
sizes:
  c: [1, inf]
inputs:
  x: {shape: [n, c, spatial...]}
  mean: {shape: [c]}
  var: {shape: [c], range: [0, inf]}
  weight: {shape: [c]}
  bias: {shape: [c]}
# Kernels fold the statistics into one scale and shift, or subtract the mean first. This admits both.
reference: |
  from opconform_specs._norms import by_channel

  mean, var, weight, bias = (by_channel(vector, x) for vector in (mean, var, weight, bias))
  scale = weight / np.sqrt(var + eps)
  return open_where(np.isinf(x - mean) & np.isfinite(x), x * scale + (bias - mean * scale))
gradient:
  inputs: [x, mean, var, weight, bias]
  optional: [mean, var]
examples:
  - inputs: {x: [[5, 5]], mean: [1, 3], var: [3, 0], weight: [1, -2], bias: [0, 1]}
    attributes: {eps: 1.0}
    outputs: [[[2, -3]]]
invalid:
  - shapes: {x: [2, 3], mean: [2], var: [2], weight: [2], bias: [2]}
    reason: the statistics are not one for each channel
