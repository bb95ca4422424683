op: inv
extends: _square.yaml
summary: The inverse of each matrix.
inputs:
  x: {shape: [batch..., m, m], matrix: full_rank}
reference: np.linalg.inv(x)
examples:
  - inputs: {x: [[4, 7], [2, 6]]}
    outputs: [[[0.6, -0.7], [-0.2, 0.4]]]
