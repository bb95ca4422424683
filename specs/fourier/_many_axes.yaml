# Transforms along several axes, each first cut or padded with zeros. A size of -1 leaves its axis as it is.
extends: _transform.yaml
attributes:
  s:  # drawn as a way to resize each axis
    default: null
    length: len(axes or ())
    range: [0, 7]
    value: |
      sizes = [x.shape[axis] for axis in axes or ()]
      return [(m, m + 1, m - 1, -1, m // 2, 2 * m - 1, 7, 1 << m.bit_length())[way] or 1 for m, way in zip(sizes, s)] or None
  axes: {default: null, axis_of: x, length: [1, x.ndim]}
  norm: {default: backward, choices: [backward, ortho, forward]}
require:
  - x.ndim >= 1
  - all(x.shape[a] >= 1 or s and s[place] >= 1 for place, a in enumerate(axes or range(x.ndim)))
invalid:
  - shapes: {x: [2, 4]}
    attributes: {axes: [0, 2]}
    reason: an axis is out of range
  - shapes: {x: [2, 4]}
    attributes: {s: [2], axes: [0, 1]}
    reason: s and axes differ in length
  - shapes: {x: [2, 4]}
    attributes: {s: [0, 4], axes: [0, 1]}
    reason: there are no points to transform
