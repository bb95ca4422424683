op: broadcast_to
extends: _moving.yaml
summary: x broadcast to a shape.
inputs:
  x: {shape: [dims...], broadcast: true}
attributes:
  shape: {choices: [dims, '(2, *dims)']}
reference: np.broadcast_to(x, shape)
examples:
  - inputs: {x: [[1], [2]]}
    attributes: {shape: [2, 2]}
    outputs: [[[1, 1], [2, 2]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {shape: [2, 4]}
    reason: x does not broadcast to the shape
    must_refuse: true
