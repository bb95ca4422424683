op: mean_variance_normalization
summary: Subtracts the mean over some axes, and divides by the standard deviation plus eps.
tags: [nn, normalization]
dtypes: [float]
sizes:
  spatial: [0, 3]
inputs:
  x: {shape: [n, c, spatial...]}
attributes:
  axes: {default: [0, 2, 3], axis_of: x, length: [1, x.ndim]}
  eps: {default: 1e-9, choices: [1e-9, 0.0, 1e-3, 1.0]}
require: ["all(x.shape[axis] for axis in axes)"]
reference: |
  from opconform_specs._norms import moments

  _, centred, variance = moments(x, axes)
  return centred / (np.sqrt(variance) + eps)
gradient: [x]
in_place: [x]
examples:
  - inputs: {x: [[1, 5], [7, 5]]}
    attributes: {axes: [0], eps: 1.0}
    outputs: [[[-0.75, 0], [0.75, 0]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axes: [2]}
    reason: x has no such axis
