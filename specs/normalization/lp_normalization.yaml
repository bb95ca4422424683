op: lp_normalization
summary: Divides each slice along an axis by its p-norm, with no needless overflow. A slice of zeros stays so.
tags: [nn, normalization]
dtypes: [float]
inputs:
  x: {}
attributes:
  axis: {default: -1, axis_of: x}
  p: {default: 2, choices: [1, 2]}
require: ["x.shape[axis] > 0"]
reference: |
  from opconform_specs._norms import scaled

  unit, _ = scaled(x, axis)
  norm = np.linalg.vector_norm(unit, axis=axis, keepdims=True, ord=p)
  return unit / np.where(norm == 0, 1, norm)
gradient: [x]
in_place: [x]
examples:
  - inputs: {x: [[3, -4], [0, 0]]}
    outputs: [[[0.6, -0.8], [0, 0]]]
  - inputs: {x: [[1, 2], [-3, 2]]}
    attributes: {axis: 0, p: 1}
    outputs: [[[0.25, 0.5], [-0.75, 0.5]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: x has no such axis
