op: add_rms_norm
summary: Adds the residual, then normalises. Both are returned.
dtypes: [float]
inputs:
  x: {shape: [tokens, d], range: [-100, 100]}
  residual: {shape: [tokens, d], range: [-100, 100]}
  weight: {shape: [d], range: [-4, 4]}
attributes:
  eps: {default: 1e-6, range: [1e-6, 1e-3]}
outputs: {y: {}, summed: {}}
require: [d >= 1]
reference: |
  h = x.astype(np.float32)
  h += residual.astype(np.float32)
  variance = (h ** 2).mean(-1, keepdims=True)
  y = h * np.reciprocal(np.sqrt(variance + np.float32(eps)))
  return (y * weight).astype(x.dtype), h.astype(x.dtype)
gradient: [x, residual, weight]
