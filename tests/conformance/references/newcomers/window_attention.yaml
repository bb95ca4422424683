op: window_attention
summary: Causal attention to the last few positions.
dtypes: [float]
inputs:
  q: {shape: [heads, n, d], range: [-3, 3]}
  k: {shape: [heads, n, d], range: [-3, 3]}
  v: {shape: [heads, n, d], range: [-3, 3]}
attributes:
  window: {range: [1, 5]}
require: [n >= 1, d >= 1, n <= 48]
reference: |
  import math
  scores = np.einsum("hid,hjd->hij", q, k, optimize=True) / math.sqrt(q.shape[-1])
  i, j = np.indices(scores.shape[1:])
  scores[:, (j > i) | (j <= i - window)] = np.finfo(q.dtype).min
  scores -= scores.max(axis=-1, keepdims=True)
  np.exp(scores, out=scores)
  return (scores / scores.sum(-1)[..., None]) @ v
gradient: [q, k, v]
