op: sobel
summary: The horizontal and vertical Sobel responses.
dtypes: [float]
inputs:
  image: {shape: [h, w], range: [0, 1]}
require: [h >= 1, w >= 1]
reference: |
  kx = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]], dtype=image.dtype)
  windows = np.lib.stride_tricks.sliding_window_view(np.pad(image, 1, "edge"), (3, 3))
  return np.dstack([np.tensordot(windows, k, axes=2) for k in (kx, kx.T)])
gradient: [image]
