op: nll_loss
summary: Minus x at each target's class, times that class's weight. The mean divides by the weights that count.
tags: [nn, loss]
dtypes: [float]
sizes:
  classes: [1, inf]
  places: [0, 3]
inputs:
  x: {shape: [n, classes, places...]}
  target:  # about one in five is ignored
    shape: [n, places...]
    dtype: int64
    range: [-(classes // 4) - 1, classes - 1]
    value: np.where(target < 0, ignore_index, target)
  weight: {shape: [classes], optional: true, range: [0, 16]}
attributes:
  reduction: {default: mean, choices: [mean, sum, none]}
  ignore_index: {default: -100, choices: [-1, 0, 1, 255]}
reference: |
  counts = target != ignore_index
  chosen = np.where(counts, target, 0)
  losses = -np.take_along_axis(x, chosen[:, None], 1)[:, 0]
  losses = np.where(counts, losses if weight is None else losses * weight[chosen], 0)
  if reduction != "mean":
      return losses if reduction == "none" else losses.sum()
  total = np.sum(counts if weight is None else np.where(counts, weight[chosen], 0))
  return open_where(total == 0, losses.sum() / total)
gradient: [x]
examples:
  - inputs: {x: [[-1, -2], [-3, -4], [-5, -6]], target: [1, 0, -100], weight: [3, 1]}
    outputs: [2.75]
invalid:
  - shapes: {x: [2, 3], target: [4]}
    reason: x and target disagree on the batch
  - inputs: {x: [[-1, -2]], target: [2]}
    reason: the target is not a class
