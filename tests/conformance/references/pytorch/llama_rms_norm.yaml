op: llama_rms_norm
dtypes: [float]
inputs:
  x: {shape: [rows..., d]}
  weight: {shape: [d]}
attributes:
  eps: {default: 1e-6, range: [1e-6, 1e-3]}
require: [d >= 1]
reference: {torch: "modeling.py:llama_rms_norm"}
gradient: [x, weight]
