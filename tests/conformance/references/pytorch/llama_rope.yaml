op: llama_rope
dtypes: [float]
inputs:
  x: {shape: [heads, seq, 2 * half], range: [-10, 10]}
attributes:
  base: {default: 10000.0, choices: [100.0, 10000.0]}
require: [half >= 1]
reference: {torch: "modeling.py:llama_rope"}
gradient: [x]
