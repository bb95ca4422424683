op: l1_loss
extends: _loss.yaml
summary: The magnitudes of x − target.
reference: |
  losses = np.abs(x - target)
  return losses if reduction == "none" else getattr(np, reduction)(losses)
examples:
  - inputs: {x: [1, 2, 5, 0], target: [1, 4, 2, 1]}
    attributes: {reduction: sum}
    outputs: [6]
