op: slice
extends: ../shape/_moving.yaml
summary: Every steps-th element from starts up to ends, along some axes or the first ones. Both ends are clamped.
tags: [indexing]
attributes:
  starts:
    length: ['len(axes) if axes else 1', 'len(axes) if axes else x.ndim']
    range: [-max(x.shape) - 2, max(x.shape) + 1]
  ends:
    one_of:
      - {length: len(starts), range: [-max(x.shape) - 2, max(x.shape) + 1]}
      - length: len(starts)  # some way on from the start
        range: [1, max(x.shape) + 1]
        value: starts + np.sign(steps or 1) * np.array(ends)
      - value: '[2**63 - 1 if step > 0 else -(2**63) for step in steps or [1] * len(starts)]'
  axes: {default: null, axis_of: x, length: [1, x.ndim]}
  steps: {default: null, length: len(starts), choices: [1, 2, 3, 7, -1, -2, -5]}
reference: |
  key = [slice(None)] * x.ndim
  for axis, start, end, step in zip(axes or range(x.ndim), starts, ends, steps or [1] * x.ndim):
      # Going backwards from before the first element, Python takes nothing, and this takes that element.
      key[axis] = slice(max(start, -x.shape[axis]), end, step)
  return x[tuple(key)]
examples:
  - inputs: {x: [[1, 2, 3, 4], [5, 6, 7, 8]]}
    attributes: {starts: [1, 0], ends: [2, 3], steps: [1, 2]}
    outputs: [[[5, 7]]]
  - inputs: {x: [[1, 2, 3, 4], [5, 6, 7, 8]]}
    attributes: {starts: [100], ends: [-4], axes: [-1], steps: [-2]}
    outputs: [[[4, 2], [8, 6]]]
  - inputs: {x: [1, 2, 3]}
    attributes: {starts: [-9], ends: [-9], steps: [-1]}
    outputs: [[1]]
invalid:
  - shapes: {x: [4]}
    attributes: {starts: [0], ends: [4], steps: [0]}
    reason: a step is zero
  - shapes: {x: [4]}
    attributes: {starts: [0], ends: [4], axes: [1]}
    reason: the axis is out of range
