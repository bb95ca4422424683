op: reshape
extends: _moving.yaml
summary: The elements of x, in row-major order, in another shape.
attributes:
  shape:
    choices:
      - x.shape[::-1]
      - (x.size,)
      - (1, *x.shape[1:], *x.shape[:1])
      - (prod(x.shape[:2]), *x.shape[2:])
      - (-1,)
      - (*x.shape[-1:], -1) if x.size else (0, 3)
  copy: {default: null, choices: [null, true, false]}
may_refuse: [copy is False]  # whether a view exists depends on how the backend lays x out
reference: np.reshape(x, shape)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {shape: [3, -1]}
    outputs: [[[1, 2], [3, 4], [5, 6]]]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {shape: [4, 2]}
    reason: the shape holds another number of elements
  - shapes: {x: [2, 3]}
    attributes: {shape: [-1, -1]}
    reason: two sizes are left open
intended:
  attributes.copy: It decides only whether memory is shared.
