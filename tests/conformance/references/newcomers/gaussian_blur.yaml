op: gaussian_blur
summary: A separable blur of five taps, with reflected borders.
dtypes: [float]
inputs:
  image: {shape: [h, w], range: [0, 255]}
attributes:
  sigma: {default: 1.0, range: [0.5, 3.0]}
require: [3 <= h <= 12, 3 <= w <= 12]
reference: |
  taps = np.exp(-0.5 * (np.linspace(-2, 2, 5) / sigma) ** 2)
  taps /= taps.sum()
  padded = np.pad(image, 2, mode="reflect")
  rows = np.apply_along_axis(lambda row: np.convolve(row, taps, mode="valid"), 1, padded)
  return np.apply_along_axis(np.convolve, 0, rows, taps, "valid")
gradient: [image]
