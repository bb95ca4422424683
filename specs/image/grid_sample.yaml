op: grid_sample
summary: Samples an image or a volume at a grid of points, given as (x, y) or (x, y, z) with the image from -1 to 1.
tags: [nn, image]
dtypes: [float]
sizes:
  c: [1, inf]
  spatial: [2, 3]
  layers: [1, 2]
  rows: [1, inf]
  columns: [1, inf]
inputs:
  x: {shape: [n, c, spatial...]}
  grid: {shape: [n, "(layers, rows, columns)[-len(spatial) :]", len(spatial)], range: [-4, 4]}
attributes:
  mode: {default: linear, choices: "['nearest', 'cubic' if len(spatial) == 2 else 'linear']"}
  padding_mode: {default: zeros, choices: [border, reflection]}
  align_corners: {default: false, choices: [true, false, true]}
require: [0 not in spatial]
reference: |
  from opconform_specs._sampling import REACH, may_overflow, reflected, some_near_pixel, weights

  rank, count, reach = x.ndim - 2, prod(grid.shape[1:-1]), REACH[mode]
  points = open_where(mode != "nearest" and may_overflow(x), grid.reshape(len(x), count, rank))
  source = np.pad(x, [(0, 0), (0, 0), *[(0, 1)] * rank]) if padding_mode == "zeros" else x
  places, stencils, is_lost = 0, [], False
  for axis, size in enumerate(x.shape[2:]):
      g = points[..., rank - 1 - axis]
      at = (g + 1) * (size - 1) / 2 if align_corners else ((g + 1) * size - 1) / 2
      at = np.clip(at, 0, size - 1) if padding_mode == "border" and mode != "cubic" else at
      centre = some_near_pixel(at)
      taps = centre + np.r_[-reach : reach + 1].reshape(-1, *[1] * (rank - 1 - axis), 1, 1)
      if padding_mode == "reflection":
          pixels = reflected(taps, size, align_corners)
      else:
          pixels = np.clip(taps, 0, size - 1) if padding_mode == "border" else np.where(taps < 0, size, np.minimum(taps, size))
      places = places * source.shape[2 + axis] + pixels
      stencils.append((at, centre, taps.reshape(2 * reach + 1, len(x), count)))
      is_lost = is_lost | (np.abs(at - centre) > 1)  # rounding may take a kernel out of the stencil
  flat = source.reshape(*x.shape[:2], prod(source.shape[2:]))
  y = np.moveaxis(flat, 1, 2)[np.indices([len(x), 1])[0], places]  # (*taps, n, points, c)
  is_nan = np.isnan(y[(reach,) * rank])
  for place, (at, centre, taps) in enumerate(stencils):
      if mode == "nearest":
          step = (np.rint(at) - centre)[..., None]
          y = np.where(step < -0.5, y[0], np.where(step > 0.5, y[2], y[1]))
      else:
          shares = weights(at - taps, mode, -0.75)
          y = (y * shares.reshape(len(taps), *[1] * (rank - 1 - place), len(x), count, 1)).sum(0)
  # A kernel may skip a pixel whose weight is zero, or multiply by it. The nearest one always counts.
  is_wild = False if mode == "nearest" else ~np.isfinite(y) & ~is_nan
  y = np.where(is_lost[..., None], flat.sum(-1)[:, None], y)  # a lost point's gradient may go to any pixel
  y = open_where(is_lost[..., None] | is_wild, y)
  return np.moveaxis(y, 2, 1).reshape(*x.shape[:2], *grid.shape[1:-1])
gradient: [x, grid]
examples:
  - inputs: {x: [[[[4, 8], [12, 16]]]], grid: [[[[0, 0], [0.5, -0.5], [-1, -1], [1.5, 0]]]]}
    outputs: [[[[[10, 8, 1, 0]]]]]
  - inputs: {x: [[[[1, 2, 3]]]], grid: [[[[-2, 0], [0.75, 0], [3, 0]]]]}
    attributes: {mode: nearest, padding_mode: reflection, align_corners: true}
    outputs: [[[[[2, 3, 1]]]]]
  - inputs: {x: [[[[0, 0, 32]]]], grid: [[[[-0.5, 0], [0.5, 0]]]]}
    attributes: {mode: cubic, padding_mode: border, align_corners: true}
    outputs: [[[[[-3, 16]]]]]
invalid:
  - shapes: {x: [2, 1, 2, 2], grid: [3, 2, 2, 2]}
    reason: x and the grid disagree on the batch
