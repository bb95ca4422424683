# Sums with a function before or after. As in ONNX, they keep their dtype, and by default their axes.
extends: _reduction.yaml
tags: [reduction]
attributes:
  keepdims: {default: true, choices: [false, true]}
