op: dropout
summary: In training, drops each element with chance `ratio` and scales the rest up. The mask is true where kept.
tags: [onnx, nn, random]
dtypes: [float]
random: true
inputs:
  x: {}
attributes:
  ratio: {default: 0.5, range: [0.0, 0.95]}
  training_mode: {default: false, choices: [true]}
  seed: {default: null, range: [0, 1000000]}
outputs: [y, mask]
reference: |
  is_drawn = training_mode and ratio > 0
  return open_where(is_drawn, x.copy()), open_where(is_drawn, np.ones(x.shape, bool))
matched_reference: |
  if not training_mode or ratio == 0:
      return x.copy(), np.ones(x.shape, bool)
  # A kernel may multiply by the mask, before or after it scales.
  scaled = x * (1 / (1 - ratio))
  return open_where(~mask & ~np.isfinite(scaled), np.where(mask, scaled, 0)), mask
properties:
  - not training_mode or plausible(~mask, ratio)
  - not training_mode or plausible(~mask, ratio, where=x > 0)
  - not training_mode or all(plausible(~mask, ratio, axis).all() for axis in range(x.ndim))
  - not training_mode or independent(~mask, ratio)
gradient:
  inputs: [x]
  # Only a seed ties the mask of the gradient's call to that of the forward one.
  reference: |
    if not training_mode or ratio == 0:
        return dy[0]
    return open_where(seed is None, np.where(mask, dy[0] * (1 / (1 - ratio)), 0))
examples:
  - inputs: {x: [1, -2, 3]}
    attributes: {ratio: 0.75}
    outputs: {y: [1, -2, 3], mask: [1, 1, 1]}
  - shapes: {x: [4, 64, 256]}
    attributes: {ratio: 0.1, training_mode: true}
invalid:
  - shapes: {x: [3]}
    attributes: {ratio: 1.5, training_mode: true}
    reason: the ratio is no probability
