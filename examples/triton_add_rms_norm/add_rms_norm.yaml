op: add_rms_norm
summary: Adds the residual, and normalises the rows of the sum. It returns both.
dtypes: [float16, bfloat16, float32]
sizes:
  d: [1, inf]
inputs:
  x: {shape: [rows..., d], range: [-1000, 1000]}
  residual: {shape: [rows..., d], range: [-1000, 1000]}
  weight: {shape: [d], range: [-10, 10]}
attributes:
  eps: {default: 1e-6, range: [1e-8, 1e-3]}
outputs: [y, total]
reference: |
  total = x + residual
  return total / np.sqrt(np.mean(total * total, -1, keepdims=True) + eps) * weight, total
