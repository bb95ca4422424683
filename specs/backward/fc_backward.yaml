op: fc_backward
extends: ../linear/_fc.yaml
summary: The gradients of fc, given that of its output.
tags: [core, backward]
inputs:
  dy: {shape: [rows..., prod(units)]}
outputs: [dw, db, dx]
reference: |
  m, k, n = prod(x.shape[:axis]), prod(x.shape[axis:]), dy.shape[-1]
  g = dy.reshape(m, n)
  return (g.T @ x.reshape(m, k)).reshape(w.shape), g.sum(0), (g @ w.reshape(n, k)).reshape(x.shape)
examples:
  - inputs: {x: [[1, 2]], w: [[3, 4], [5, 6]], dy: [[1, -2]]}
    sizes: {rows: [1], units: [2]}
    outputs: {dw: [[1, 2], [-2, -4]], db: [1, -2], dx: [[-7, -8]]}
invalid:
  - shapes: {x: [2, 3], w: [4, 3], dy: [2, 3]}
    reason: dy does not have the shape of fc's output
