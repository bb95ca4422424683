op: silu_and_mul
summary: The gate of a SwiGLU layer.
dtypes: [float]
inputs:
  gate: {shape: [rows..., d], range: [-100, 100]}
  up: {shape: [rows..., d], range: [-100, 100]}
reference: gate * special.expit(gate) * up
gradient: [gate, up]
