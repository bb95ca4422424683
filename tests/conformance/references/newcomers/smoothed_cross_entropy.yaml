op: smoothed_cross_entropy
summary: Cross entropy with label smoothing, as a weighted mean over the batch.
dtypes: [float]
inputs:
  logits: {shape: [n, classes], range: [-10, 10]}
  labels: {shape: [n], dtype: int64, range: [0, classes - 1]}
  weights: {shape: [n], range: [0.1, 2]}
attributes:
  smoothing: {default: 0.1, range: [0.0, 0.5]}
require: [n >= 1, classes >= 2]
reference: |
  n, classes = logits.shape
  target = np.full((n, classes), smoothing / classes)
  target[np.arange(n), labels] += 1 - smoothing
  log_p = logits - special.logsumexp(logits, axis=1, keepdims=True)
  return np.average(-(target * log_p).sum(axis=1), weights=weights)
gradient: [logits, weights]
