op: huber_loss
extends: _loss.yaml
summary: For d = |x − target|, d²/2 where d < delta, else delta·(d − delta/2).
attributes:
  delta: {default: 1.0, range: [0.01, 8.0]}
reference: |
  d = np.abs(x - target)
  losses = np.where(d < delta, 0.5 * d * d, delta * (d - 0.5 * delta))
  return losses if reduction == "none" else getattr(np, reduction)(losses)
examples:
  - inputs: {x: [1, 2, -5], target: [1, 3, 0]}
    attributes: {reduction: none, delta: 2.0}
    outputs: [[0, 0.5, 8]]
