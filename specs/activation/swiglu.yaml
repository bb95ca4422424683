op: swiglu
summary: a·sigmoid(alpha·a)·b, the gate a through swish times the value b.
tags: [nn, activation]
dtypes: [float]
inputs:
  a: {shape: [dims...]}
  b: {shape: [dims...]}
attributes:
  alpha: {default: 1.0, range: [-4.0, 4.0]}
reference: a * special.expit(alpha * a) * b
gradient: [a, b]
in_place: [a, b]
examples:
  - inputs: {a: [0, 1, -2], b: [5, 2, -1]}
    outputs: [[0, 1.462117157, 0.238405844]]
  - inputs: {a: [2], b: [3]}
    attributes: {alpha: 0.5}
    outputs: [[4.386351472]]
invalid:
  - shapes: {a: [2, 3], b: [2, 4]}
    reason: the shapes differ
