op: swish_backward
summary: The gradient of swish, from its input, its output and the output's gradient.
tags: [core, backward]
dtypes: [float]
inputs:
  x: {shape: [dims...]}
  y: {shape: [dims...], value: x * special.expit(x)}
  dy: {shape: [dims...]}
reference: dy * (y + (1 - y) * special.expit(x))
in_place: [dy]
examples:
  - inputs: {x: [0, 1], dy: [2, 1]}
    outputs: [[1, 0.927670512]]
invalid:
  - shapes: {x: [2, 3], y: [2, 3], dy: [2, 4]}
    reason: the shapes differ
