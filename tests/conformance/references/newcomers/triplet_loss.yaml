op: triplet_loss
summary: How much nearer the negative is than the positive, plus a margin.
dtypes: [float]
inputs:
  anchor: {shape: [n, d], range: [-1, 1]}
  positive: {shape: [n, d], range: [2, 3]}
  negative: {shape: [n, d], range: [-3, -2]}
attributes:
  margin: {default: 1.0, range: [0.1, 2.0]}
require: [1 <= n <= 16, d >= 1]
reference: |
  distance = lambda a, b: np.linalg.norm(a - b)
  losses = [max(distance(a, p) - distance(a, q) + margin, 0.0) for a, p, q in zip(anchor, positive, negative)]
  return sum(losses) / len(losses)
gradient: [anchor, positive, negative]
