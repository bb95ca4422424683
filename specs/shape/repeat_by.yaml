op: repeat_by
extends: _moving.yaml
summary: The standard's repeat with its counts in a tensor, one for each slice or one for all.
tags: [shape]
inputs:
  repeats:
    shape:
      - ['x.size if axis is None else x.shape[axis]']
      - [1]
    dtype: int64
    range: [0, 4]
attributes:
  axis: {default: null, axis_of: x}
reference: np.repeat(x, repeats, axis)
examples:
  - inputs: {x: [[1, 2, 3]], repeats: [2, 0, 1]}
    attributes: {axis: 1}
    outputs: [[[1, 1, 3]]]
invalid:
  - shapes: {x: [2, 3]}
    inputs: {repeats: [1, 2]}
    attributes: {axis: 1}
    reason: there is not one count for each slice
