op: pad
extends: _moving.yaml
summary: Widens axes with a constant, a reflection, the edge or the other end. A negative width crops.
sizes:
  extents: [1, 6]
inputs:
  x: {shape: [extents...]}
attributes:
  pads:  # the width before each of the axes, then the width after each
    one_of:
      - &narrow
        range: [-2, "3 if x.size * 7 ** len(axes or extents) < 10**5 else int(x.size < 2**17 or len(axes or extents) < 2)"]
        length: 2 * len(axes or extents)
        # Only the constant mode crops, and only it can widen an empty axis.
        value: &fitted |
          pairs = zip(pads, 2 * [x.shape[axis] for axis in axes or range(x.ndim)])
          return [max(p, -(size // 2)) if mode == "constant" else abs(p) * (size > 0) for p, size in pairs]
      - *narrow
      - range: [0, "min(int((10**4 / max(x.size, 1)) ** (1 / len(axes or extents)) / 2), 400)"]
        length: 2 * len(axes or extents)
        value: *fitted
  mode: {default: constant, choices: [edge, wrap, reflect, constant]}
  constant_value:
    default: 0
    choices: "[1] if x.dtype == bool else [1, 100] if x.dtype.kind in 'iu' else [1.0, -1.5, -inf, nan]"
  axes:
    default: null
    one_of:
      - {range: [1, "min(x.ndim, 3)"], value: "tuple(range(-axes, 0))"}
      - {axis_of: x, length: [1, "min(x.ndim, 3)"]}
reference: |
  widths = [(0, 0)] * x.ndim
  for axis, before, after in zip(axes or range(x.ndim), pads, pads[len(pads) // 2 :]):
      widths[axis] = before, after
  kept = tuple(slice(max(-before, 0), after if after < 0 else None) for before, after in widths)
  widths = [(max(before, 0), max(after, 0)) for before, after in widths]
  if mode == "constant":  # a crop may reach into the other end's padding
      return np.pad(x, widths, constant_values=constant_value)[kept]
  return np.pad(x[kept], widths, mode)
tolerance: exact
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {pads: [1, -1, 0, 1], constant_value: 9}
    outputs: [[[9, 9, 9], [2, 3, 9], [5, 6, 9]]]
  - inputs: {x: [1, 2, 3]}
    attributes: {pads: [2, 1], mode: reflect}
    outputs: [[3, 2, 1, 2, 3, 2]]
  - inputs: {x: [1, 2, 3]}
    attributes: {pads: [2, 1], mode: edge}
    outputs: [[1, 1, 1, 2, 3, 3]]
  - inputs: {x: [[1, 2, 3]]}
    attributes: {pads: [2, 1], mode: wrap, axes: [-1]}
    outputs: [[[2, 3, 1, 2, 3, 1]]]
  - inputs: {x: [1, 2, 3]}
    attributes: {pads: [-4, 2], constant_value: 9}
    outputs: [[9]]
invalid:
  - shapes: {x: [2]}
    attributes: {pads: [-2, -2]}
    reason: it crops more than there is
  - shapes: {x: [1, 1, 0]}
    attributes: {pads: [1, 1], mode: edge, axes: [2]}
    reason: an empty axis has no edge
