op: sinc
extends: _special.yaml
summary: sin(πx) / (πx), and 1 at 0.
# At infinity the formula gives NaN and the limit is 0, so there it is open, as 0·∞ is.
reference: np.where(np.isinf(x), 0 * x, np.sinc(x))
examples:
  - inputs: {x: [0, 0.5, -1.5]}
    outputs: [[1, 0.636619772, -0.212206591]]
