op: fc
extends: _fc.yaml
summary: A fully connected layer, x·wᵀ + b, on x and w flattened to matrices.
tags: [core, linear]
inputs:
  b: {shape: [prod(units)]}
reference: |
  m, k, n = prod(x.shape[:axis]), prod(x.shape[axis:]), len(b)
  return (x.reshape(m, k) @ w.reshape(n, k).T + b).reshape(*x.shape[:axis], n)
gradient: [x, w, b]
examples:
  - inputs: {x: [[1, 2]], w: [[3, 4], [5, 6], [0, -1]], b: [1, 0, 0.5]}
    sizes: {rows: [1], units: [3]}
    outputs: [[[12, 17, -1.5]]]
invalid:
  - shapes: {x: [2, 3], w: [4, 2], b: [4]}
    reason: the rows of x and w differ in length
  - shapes: {x: [2, 3], w: [4, 3], b: [3]}
    reason: b does not have one element for each row of w
