op: mse_loss
extends: _loss.yaml
summary: The squares of x − target.
reference: |
  losses = np.square(x - target)
  return losses if reduction == "none" else getattr(np, reduction)(losses)
examples:
  - inputs: {x: [1, 2, 5, 0], target: [1, 4, 2, 1]}
    outputs: [3.5]
