op: kl_div
extends: _loss.yaml
summary: target·(log target − x), for log-probabilities x. batchmean divides the sum by the first axis.
inputs:
  target: {shape: [dims...], range: [0, 1], value: np.log(target + 1e-30) if log_target else target}
attributes:
  reduction: {default: mean, choices: [mean, sum, none, batchmean]}
  log_target: {default: false, choices: [false, true]}
require:
  - reduction != "batchmean" or x.ndim >= 1
reference: |
  losses = np.exp(target) * (target - x) if log_target else special.xlogy(target, target) - target * x
  if reduction == "batchmean":
      return losses.sum() / len(x)
  return losses if reduction == "none" else getattr(np, reduction)(losses)
examples:
  - inputs: {x: [[-1, -2], [-3, -0.5]], target: [[0.5, 0.5], [0, 1]]}
    attributes: {reduction: batchmean}
    outputs: [0.653426410]
  - inputs: {x: [-3], target: [-1]}
    attributes: {log_target: true}
    outputs: [0.735758882]
