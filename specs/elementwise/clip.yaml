op: clip
extends: _unary.yaml
summary: x held between min and max. NaN in any of them wins.
dtypes: [int, uint, float]
inputs:
  min: {optional: true}
  max: {optional: true}
may_refuse: [min is not None and max is not None and min > max]
reference: |
  y = np.clip(x, min, max)
  return y if min is None or max is None else open_where(min > max, y)
tolerance: exact
gradient:
  inputs: [x, min, max]
  optional: [min, max]
examples:
  - inputs: {x: [1, 5, 9], min: 2, max: [7, 7, 8]}
    outputs: [[2, 5, 8]]
invalid:
  - shapes: {x: [2, 3], min: [2], max: null}
    reason: the shapes do not broadcast
