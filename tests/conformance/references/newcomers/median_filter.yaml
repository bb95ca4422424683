op: median_filter
summary: The median of each 3 by 3 neighbourhood, wrapping round.
dtypes: [float]
inputs:
  image: {shape: [h, w], range: [0, 255]}
require: [h >= 1, w >= 1]
reference: |
  shifted = [np.roll(image, (i, j), axis=(0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)]
  return np.median(shifted, axis=0)
