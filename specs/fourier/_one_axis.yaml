# Transforms along one axis, which is first cut or padded with zeros.
extends: _transform.yaml
attributes:
  n:
    default: null
    one_of:
      - range: [1, "2 * x.shape[axis] + 2"]
      - choices: "[max(k, 1) for m in [x.shape[axis]] for k in (m, m - 1, m + 1, 2 * m - 2, 2 * m - 1)]"
      - choices: "[1 << max(x.shape[axis].bit_length() - 1, 0), 1 << x.shape[axis].bit_length()]"  # powers of two
      - choices: [2, 7, 11, 13, 49, 97, 121, 210, 243, 509, 625, 1009, 1024]  # each radix, and primes that have none
  axis: {default: -1, axis_of: x}
  norm: {default: backward, choices: [backward, ortho, forward]}
require:
  - n is not None or x.shape[axis] >= 1
invalid:
  - shapes: {x: [2, 4]}
    attributes: {axis: 2}
    reason: the axis is out of range
  - shapes: {x: [4]}
    attributes: {n: 0}
    reason: there are no points to transform
  - shapes: {x: [4]}
    attributes: {norm: unit}
    reason: there is no such norm
