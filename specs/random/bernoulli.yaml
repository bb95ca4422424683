op: bernoulli
summary: For each element, 1 with that chance and else 0.
tags: [onnx, random]
dtypes: [float]
random: true
inputs:
  x: {range: [0, 1]}
attributes:
  dtype: {default: null, dtypes: [bool, int32, uint8, float]}
  seed: {default: null, range: [0, 1000000]}
reference: open_where((0 < x) & (x < 1), (x == 1).astype(dtype or x.dtype))
properties:
  - (y == 0) | (y == 1)
  - plausible(y, x)
  - plausible(y, x, where=x < 0.5)
  - independent(y, x)
examples:
  - inputs: {x: [0, 1, 1, 0]}
    outputs: [[0, 1, 1, 0]]
  - shapes: {x: [4, 64, 256]}
invalid:
  - inputs: {x: [1.5]}
    reason: x is no probability
