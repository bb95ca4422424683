op: repeat
extends: _moving.yaml
summary: Each element repeated along an axis, or flattened.
attributes:
  repeats: {range: [0, 4]}
  axis: {default: null, axis_of: x}
reference: np.repeat(x, repeats, axis)
examples:
  - inputs: {x: [1, 2]}
    attributes: {repeats: 2}
    outputs: [[1, 1, 2, 2]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {repeats: 2, axis: 2}
    reason: the axis is out of range
