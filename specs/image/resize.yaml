op: resize
summary: Resamples the last axes to the given sizes, by the nearest pixel or a linear or cubic filter.
tags: [nn, image]
dtypes: [float]
sizes:
  c: [1, inf]
  spatial: [1, 3]
inputs:
  x: {shape: [n, c, spatial...]}
attributes:
  sizes:  # of the last len(sizes) axes
    one_of:
      - {range: [1, "9 if n * c < 20 else 2"], length: len(spatial)}
      - range: [1, "16 if x.size * 2 ** len(spatial) < 5000 else 8 if x.size < 5000 else 2"]  # in eighths
        length: len(spatial)
        value: "[max(size * eighths // 8, 1) for size, eighths in zip(spatial, sizes)]"
      # A ratio of small odd numbers, which no float holds, though coordinates often fall exactly on a pixel.
      - range: [1, "4 if x.size < 5000 else 1"]
        length: len(spatial)
        value: "[size // math.gcd(size, 45045) * k if math.gcd(size, 45045) > 1 else k + 1 for size, k in zip(spatial, sizes)]"
      - {range: [1, "int((1500 / max(n * c, 1)) ** (1 / len(spatial))) + 1"], length: len(spatial)}
  mode: {default: nearest, choices: [linear, cubic, linear, nearest]}
  coordinate_transformation_mode:
    default: half_pixel
    choices: [asymmetric, align_corners, asymmetric, align_corners, pytorch_half_pixel, half_pixel_symmetric]
  nearest_mode: {default: round_prefer_floor, choices: [round_prefer_ceil, floor, ceil, floor]}
  cubic_coeff_a: {default: -0.75, choices: [-0.5, -0.75, -0.5, -1.0]}
  exclude_outside: {default: false, choices: [false, true]}
  antialias: {default: false, choices: "[mode != 'nearest', False]"}
require: [0 not in spatial]
reference: |
  from opconform_specs._sampling import REACH, may_overflow, weights

  def coordinates(old, new):
      """In x, of each output pixel, as exact numerators over one denominator."""
      pixel = np.indices([new])[0]
      if coordinate_transformation_mode == "asymmetric":
          return pixel * old, new
      if coordinate_transformation_mode == "align_corners":
          return pixel * (old - 1), max(new - 1, 1)
      if coordinate_transformation_mode == "pytorch_half_pixel" and new == 1:
          return pixel, 1
      return (2 * pixel + 1) * old - new, 2 * new

  def nearest(top, bottom, rounding):
      up = {"floor": 0, "ceil": 2 * bottom - 1, "round_prefer_ceil": bottom, "round_prefer_floor": bottom - 1}
      return (2 * top + up[rounding]) // (2 * bottom)

  y, is_nan = x, np.isnan(x)
  for axis, new in enumerate(sizes, x.ndim - len(sizes)):
      old = x.shape[axis]
      top, bottom = coordinates(old, new)
      if mode == "nearest":
          y = np.take(y, nearest(top, bottom, nearest_mode), axis, mode="clip")
          continue
      centre, stretch = nearest(top, bottom, "round_prefer_floor"), max(old / new, 1) if antialias else 1
      reach = math.ceil(REACH[mode] * stretch)
      taps = centre + np.r_[-reach : reach + 1][:, None]
      # A kernel rounds the ratio of the sizes, and then a coordinate half a pixel further out.
      offsets = (np.array(top / bottom + 0.5) * 1.0 - 0.5) - taps
      offsets = offsets + np.zeros_like(x, shape=())  # it may hold the fraction in the type of x
      shares = weights(offsets / stretch if antialias else offsets, mode, cubic_coeff_a)
      if exclude_outside:
          shares = np.where((taps >= 0) & (taps < old), shares, 0)
      if exclude_outside or antialias:
          shares = shares / shares.sum(0)
      y = (np.take(y, taps, axis, mode="clip") * shares.reshape(taps.shape + (1,) * (x.ndim - axis - 1))).sum(axis)
      is_nan = np.take(is_nan, centre, axis, mode="clip")
  # A kernel may skip a pixel whose weight is zero, or multiply by it. The nearest one always counts.
  return y if mode == "nearest" else open_where((~np.isfinite(y) | may_overflow(x)) & ~is_nan, y)
gradient: [x]
examples:
  - inputs: {x: [[[1, 2, 3, 4]]]}
    attributes: {sizes: [2]}
    outputs: [[[[1, 3]]]]
  - inputs: {x: [[[1, 2, 3]]]}
    attributes: {sizes: [4], coordinate_transformation_mode: asymmetric, nearest_mode: ceil}
    outputs: [[[[1, 2, 3, 3]]]]
  - inputs: {x: [[[[0, 4], [8, 12]]]]}
    attributes: {sizes: [1, 4], mode: linear}
    outputs: [[[[[4, 5, 7, 8]]]]]
  - inputs: {x: [[[0, 0, 32]]]}  # midway, the four weights are -3, 19, 19 and -3 over 32
    attributes: {sizes: [5], mode: cubic, coordinate_transformation_mode: align_corners}
    outputs: [[[[0, -3, 0, 16, 32]]]]
  - inputs: {x: [[[7, 0, 0, 14]]]}  # the weights are 3, 3 and 1 over 7
    attributes: {sizes: [2], mode: linear, antialias: true, exclude_outside: true}
    outputs: [[[[3, 6]]]]
  # The least sizes at which multiplying, or dividing, by a rounded ratio carries a coordinate over an edge.
  - shapes: {x: [1, 1, 14, 26]}
    attributes: {sizes: [2, 22], coordinate_transformation_mode: asymmetric, nearest_mode: floor}
  - shapes: {x: [1, 1, 14, 30]}
    attributes: {sizes: [18, 22], coordinate_transformation_mode: asymmetric, nearest_mode: floor}
  - shapes: {x: [1, 1, 14, 22]}
    attributes: {sizes: [26, 26], coordinate_transformation_mode: asymmetric, nearest_mode: ceil}
  - shapes: {x: [1, 1, 4, 18]}
    attributes: {sizes: [14, 21]}
  - shapes: {x: [1, 1, 20, 20]}
    attributes: {sizes: [6, 46], nearest_mode: round_prefer_ceil}
  - shapes: {x: [1, 1, 15, 27]}
    attributes: {sizes: [3, 23], coordinate_transformation_mode: align_corners, nearest_mode: floor}
invalid:
  - shapes: {x: [1, 1, 4]}
    attributes: {sizes: [-1], mode: linear}
    reason: a size is negative
