op: moveaxis
extends: _moving.yaml
summary: x with some axes moved to new places.
attributes:
  source:
    one_of: [{axis_of: x}, {axis_of: x, length: [1, x.ndim]}]
  destination:
    one_of: [{axis_of: x}, {axis_of: x, length: np.size(source)}]
require:
  - np.shape(source) == np.shape(destination)
reference: np.moveaxis(x, source, destination)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {source: 0, destination: -1}
    outputs: [[[1, 4], [2, 5], [3, 6]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {source: 2, destination: 0}
    reason: the axis is out of range
