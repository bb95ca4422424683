op: smooth_l1_loss
extends: _loss.yaml
summary: For d = |x − target|, d²/(2·beta) where d < beta, else d − beta/2.
attributes:
  beta:
    default: 1.0
    one_of: [{range: [0.01, 8.0]}, {choices: [0.0, 0.5, 2.0]}]
reference: |
  d = np.abs(x - target)
  losses = np.where(d < beta, 0.5 * d * d / beta, d - 0.5 * beta) if beta else d
  return losses if reduction == "none" else getattr(np, reduction)(losses)
examples:
  - inputs: {x: [1, 2, -5], target: [1, 3, 0]}
    attributes: {reduction: none, beta: 2.0}
    outputs: [[0, 0.25, 4]]
