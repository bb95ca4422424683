op: cross_entropy
summary: The negative log-softmax of each row's target. The mean is over the targets that are not ignored.
tags: [nn, loss]
dtypes: [float]
sizes:
  classes: [1, inf]
inputs:
  logits: {shape: [n, classes]}
  target:  # about one in five is ignored
    shape: [n]
    dtype: int64
    range: [-(classes // 4) - 1, classes - 1]
    value: np.where(target < 0, ignore_index, target)
attributes:
  reduction: {default: mean, choices: [mean, sum, none]}
  ignore_index: {default: -100, choices: [-1, 0, 1, 255]}
reference: |
  counts = target != ignore_index
  normaliser = special.logsumexp(logits, 1)
  losses = normaliser - np.take_along_axis(logits, np.where(counts, target, 0)[:, None], 1)[:, 0]
  # A row with no softmax has no loss to speak of, whether or not it is ignored. NaN must show where it counts.
  is_wild = np.isinf(normaliser) | (np.isnan(normaliser) & ~counts)
  losses = np.where(counts | is_wild, open_where(is_wild, losses), 0)
  if reduction == "none":
      return losses
  return losses.sum() if reduction == "sum" else open_where(~counts.any(), losses.sum() / counts.sum())
gradient: [logits]
examples:
  - inputs: {logits: [[0, 1], [5, 5], [9, 0]], target: [0, 1, -100]}
    outputs: [1.003204434]
invalid:
  - shapes: {logits: [2, 3], target: [4]}
    reason: logits and target disagree on the batch
  - inputs: {logits: [[1, 2]], target: [2]}
    reason: the target is not a class
