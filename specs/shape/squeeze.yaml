op: squeeze
extends: _moving.yaml
summary: x without some axes of size 1.
inputs:
  x: {shape: [[before..., 1, after...], [1, before..., 1, after...]]}
attributes:
  axis:
    one_of:
      - choices: '[a for a in range(-x.ndim, x.ndim) if x.shape[a] == 1]'
      - value: tuple(a for a in range(-x.ndim, 0) if x.shape[a] == 1)
reference: np.squeeze(x, axis)
examples:
  - inputs: {x: [[1], [2]]}
    attributes: {axis: 1}
    outputs: [[1, 2]]
invalid:
  - shapes: {x: [1, 3]}
    attributes: {axis: 1}
    reason: the axis is longer than 1
    must_refuse: true
