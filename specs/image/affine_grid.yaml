op: affine_grid
summary: The grid for grid_sample that maps each pixel of an image of the given size by an affine matrix.
tags: [nn, image]
dtypes: [float]
sizes:
  n: [1, 8200]
  rank: [2, 3]
inputs:
  theta: {shape: [n, rank, rank + 1]}
attributes:
  size:  # (n, c, *spatial). One pixel has no two corners to align.
    range: [1 + align_corners, "max(int((2000 / n) ** (1 / rank)), 1 + align_corners)"]
    length: rank + 1
    value: (n, *size)
  align_corners: {default: false, choices: [true, false, true]}
reference: |
  # A kernel may step along in the type of theta, and its step may be rounded where this one would be exact.
  extents, two = size[2:], np.ones_like(theta, np.float64, shape=()) / 3 * 6
  steps = [(two / (s - align_corners)).astype(theta.dtype) for s in extents]
  lines = [(np.arange(s) + (0 if align_corners else 0.5)) * step - 1 for s, step in zip(extents, steps)]
  spread = [np.broadcast_to(line.reshape(-1, *[1] * (len(extents) - 1 - a)), extents) for a, line in enumerate(lines)]
  points = np.stack([*spread[::-1], np.ones(extents)], -1).reshape(-1, len(extents) + 1)
  return (points @ theta.mT).reshape(len(theta), *extents, len(extents))
gradient: [theta]
examples:
  - inputs: {theta: [[[2, 0, 1], [0, 1, 3]]]}
    attributes: {size: [1, 1, 1, 2]}
    outputs: [[[[[0, 3], [2, 3]]]]]
  - inputs: {theta: [[[0, 1, 0], [2, 0, 0]]]}
    attributes: {size: [1, 3, 2, 2], align_corners: true}
    outputs: [[[[[-1, -2], [-1, 2]], [[1, -2], [1, 2]]]]]
invalid:
  - shapes: {theta: [1, 2, 2]}
    attributes: {size: [1, 1, 2, 2]}
    reason: theta has no column for the shift
