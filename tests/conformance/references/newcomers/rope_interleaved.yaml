op: rope_interleaved
summary: Rotates neighbouring pairs by an angle that grows with the position.
dtypes: [float]
inputs:
  x: {shape: [seq, heads, 2 * half], range: [-10, 10]}
attributes:
  base: {default: 10000.0, choices: [100.0, 10000.0]}
require: [half >= 1, seq <= 64]
reference: |
  import numpy as np
  seq, _, dim = x.shape
  inv_freq = 1.0 / base ** (np.arange(0, dim, 2, dtype=np.float32) / dim)
  angles = np.outer(np.arange(seq), inv_freq)[:, np.newaxis, :]
  cos, sin = np.cos(angles), np.sin(angles)
  out = np.empty_like(x)
  out[..., 0::2] = x[..., 0::2] * cos - x[..., 1::2] * sin
  out[..., 1::2] = x[..., 1::2] * cos + x[..., 0::2] * sin
  return out
gradient: [x]
