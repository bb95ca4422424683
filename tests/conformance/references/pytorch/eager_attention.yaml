op: eager_attention
dtypes: [float]
inputs:
  q: {shape: [heads, n, d], range: [-3, 3]}
  k: {shape: [heads, n, d], range: [-3, 3]}
  v: {shape: [heads, n, d], range: [-3, 3]}
require: [n >= 1, d >= 1]
reference: {torch: "modeling.py:eager_attention"}
gradient: [q, k, v]
