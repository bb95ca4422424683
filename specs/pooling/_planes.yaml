# What the pools share that cover each channel whole.
extends: _pooling.yaml
sizes:
  c: [1, inf]
  spatial: [1, 3]
inputs:
  x: {shape: [n, c, spatial...]}
require: [0 not in spatial]
invalid:
  - shapes: {x: [3]}
    reason: x has no channel axis
