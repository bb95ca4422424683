op: slogdet
extends: _square.yaml
summary: The sign of each determinant, and the logarithm of its magnitude.
outputs: [sign, logabsdet]
reference: tuple(np.linalg.slogdet(x))
properties:
  # What is left to say of a matrix that is singular to working precision.
  - np.where(sign == 0, ~np.isfinite(logabsdet), logabsdet != -inf)
  - np.exp(logabsdet) <= 2 * abs(np.linalg.det(x))
examples:
  - inputs: {x: [[1, 2], [3, 4]]}
    outputs: {sign: -1, logabsdet: 0.693147}
