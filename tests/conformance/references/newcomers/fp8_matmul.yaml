op: fp8_matmul
summary: Rounds the activations to float8, then multiplies.
dtypes: [float32]
inputs:
  x: {shape: [m, k], range: [-1000, 1000]}
  w: {shape: [n, k], range: [-2, 2]}
attributes:
  scale: {choices: [0.5, 1.0, 4.0]}
reference: |
  import ml_dtypes
  fp8 = ml_dtypes.float8_e4m3fn
  top = float(ml_dtypes.finfo(fp8).max)
  rounded = (x / scale).clip(-top, top).astype(fp8)
  return np.inner(rounded.astype(np.float32), w) * scale
gradient: [w]
