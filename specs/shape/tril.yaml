op: tril
extends: _moving.yaml
summary: x with zeros above the kth diagonal.
inputs:
  x: {shape: [batch..., m, n]}
attributes:
  k: {default: 0, range: [-m - 1, n + 1]}
reference: np.tril(x, k)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {k: 1}
    outputs: [[[1, 2, 0], [4, 5, 6]]]
invalid:
  - shapes: {x: [3]}
    reason: x is no matrix
