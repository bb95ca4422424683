op: pinv
extends: _cutoff.yaml
summary: The pseudo-inverse of each matrix, without the singular values up to rtol times the largest.
sizes:  # the usual gradient has a square projector on each side
  m: [0, 4200]
  n: [0, 4200]
reference: np.linalg.pinv(x, rtol=rtol)
examples:
  - inputs: {x: [[3], [4]]}
    outputs: [[[0.12, 0.16]]]
  - inputs: {x: [[1, 2], [2, 4]]}
    attributes: {rtol: 0.001}
    outputs: [[[0.04, 0.08], [0.08, 0.16]]]
