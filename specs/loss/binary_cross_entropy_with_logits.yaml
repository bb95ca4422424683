op: binary_cross_entropy_with_logits
extends: _loss.yaml
summary: The binary cross-entropy of sigmoid(x). pos_weight multiplies the term of the positive class.
inputs:
  target: {shape: [dims...], range: [0, 1]}
  weight: {shape: [dims...], broadcast: true, optional: true, range: [0, 16]}
  pos_weight: {shape: [dims...], broadcast: true, optional: true, range: [0, 16]}
reference: |
  positive = target if pos_weight is None else target * pos_weight
  losses = positive * np.logaddexp(-x, 0) + (1 - target) * np.logaddexp(x, 0)
  losses = open_where(np.isinf(x), losses)  # each formula multiplies some other infinity by zero
  losses = losses if weight is None else losses * weight
  return losses if reduction == "none" else getattr(np, reduction)(losses)
examples:
  - inputs: {x: [0, 1, -200], target: [1, 0, 1], weight: [1, 2, 1], pos_weight: [3, 3, 0.5]}
    attributes: {reduction: none}
    outputs: [[2.079441542, 2.626523375, 100]]
