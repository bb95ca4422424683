op: binary_cross_entropy
extends: _loss.yaml
summary: −weight·(target·log x + (1 − target)·log(1 − x)), with each logarithm at least −100.
inputs:
  x: {shape: [dims...], range: [0, 1]}
  target: {shape: [dims...], range: [0, 1]}
  weight: {shape: [dims...], broadcast: true, optional: true, range: [0, 16]}
reference: |
  losses = -target * np.maximum(np.log(x), -100) - (1 - target) * np.maximum(np.log1p(-x), -100)
  losses = losses if weight is None else losses * weight
  return losses if reduction == "none" else getattr(np, reduction)(losses)
examples:
  - inputs: {x: [0.5, 0.75, 0, 1], target: [1, 0, 1, 1], weight: [1, 2, 1, 1]}
    attributes: {reduction: none}
    outputs: [[0.693147181, 2.772588722, 100, 0]]
