op: count_nonzero
extends: _reduction.yaml
summary: How many elements over some axes are other than zero.
dtypes: [bool, int, uint, float, complex]
outputs:
  y: {dtype: int64}
reference: np.count_nonzero(x, axis, keepdims=keepdims)
gradient: []
examples:
  - inputs: {x: [1, 0, 1]}
    outputs: [2]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: the axis is out of range
