op: bilinear_zoom
summary: Samples an image at every half pixel.
dtypes: [float]
inputs:
  image: {shape: [h, w], range: [-1, 1]}
require: [2 <= h <= 12, 2 <= w <= 12]
reference: |
  h, w = image.shape
  wide = np.vstack([np.interp(np.arange(2 * w - 1) / 2, np.arange(w), row) for row in image])
  ys, xs = np.meshgrid(np.arange(2 * h - 1) / 2, np.arange(2 * w - 1), indexing="ij")
  y0 = np.minimum(np.floor(ys).astype(int), h - 2)
  t = ys - y0
  return (1 - t) * wide[y0, xs] + t * wide[y0 + 1, xs]
gradient: [image]
