op: alibi_attention
summary: Causal attention with a penalty on distance for each head.
dtypes: [float]
inputs:
  q: {shape: [heads, n, d], range: [-3, 3]}
  k: {shape: [heads, n, d], range: [-3, 3]}
  v: {shape: [heads, n, d], range: [-3, 3]}
  slopes: {shape: [heads], range: [0, 1]}
require: [n >= 1, d >= 1, n <= 48, 1 <= heads <= 8]
reference: by_file.py:alibi_attention
gradient: [q, k, v]
