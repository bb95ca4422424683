op: triu
extends: _moving.yaml
summary: x with zeros below the kth diagonal.
inputs:
  x: {shape: [batch..., m, n]}
attributes:
  k: {default: 0, range: [-m - 1, n + 1]}
reference: np.triu(x, k)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {k: 1}
    outputs: [[[0, 2, 3], [0, 0, 6]]]
invalid:
  - shapes: {x: [3]}
    reason: x is no matrix
