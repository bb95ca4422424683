op: tile
extends: _moving.yaml
summary: Copies of x side by side.
attributes:
  repetitions: {range: [0, 3], length: [1, 3]}
reference: np.tile(x, repetitions)
examples:
  - inputs: {x: [1, 2]}
    attributes: {repetitions: [2, 2]}
    outputs: [[[1, 2, 1, 2], [1, 2, 1, 2]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {repetitions: [1, -1]}
    reason: a count is negative
