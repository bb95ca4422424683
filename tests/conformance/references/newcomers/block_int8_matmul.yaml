op: block_int8_matmul
summary: Activations times int8 weights that have a scale for each block of four rows.
dtypes: [float]
inputs:
  x: {shape: [m, 4 * blocks], range: [-4, 4]}
  w: {shape: [4 * blocks, n], dtype: int8}
  scales: {shape: [blocks, n], range: [0.001, 0.1]}
require: [blocks <= 16]
reference: |
  acc = np.zeros((x.shape[0], w.shape[1]), np.float32)
  for b in range(len(scales)):
      rows = slice(4 * b, 4 * b + 4)
      acc += x[:, rows].astype("float32").dot(w[rows].astype("float32")) * scales[b]
  return acc.astype(x.dtype)
gradient: [x, scales]
