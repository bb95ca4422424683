op: flatten
extends: _moving.yaml
summary: x as a matrix. The axes before `axis` make its rows, and the rest its columns.
tags: [shape]
attributes:
  axis: {default: 1, range: [-x.ndim, x.ndim]}
require:
  - axis <= x.ndim
reference: x.reshape(prod(x.shape[:axis]), prod(x.shape[axis:]))
examples:
  - inputs: {x: [[[1, 2], [3, 4]]]}
    attributes: {axis: -1}
    outputs: [[[1, 2], [3, 4]]]
  - inputs: {x: [[1, 2], [3, 4]]}
    attributes: {axis: 0}
    outputs: [[[1, 2, 3, 4]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 3}
    reason: the axis is out of range
