op: topk_routing
summary: Keeps each token's k likeliest experts, and renormalises.
dtypes: [float]
inputs:
  logits: {shape: [tokens, experts], range: [-8, 8]}
attributes:
  k: {range: [1, experts]}
require: [experts >= 1]
reference: |
  probs = special.softmax(logits, axis=-1)
  chosen = np.argsort(-logits, axis=-1, kind="stable")[:, :k]
  gates = np.zeros(probs.shape, dtype=probs.dtype)
  np.put_along_axis(gates, chosen, np.take_along_axis(probs, chosen, axis=-1), axis=-1)
  gates /= gates.sum(axis=-1, keepdims=True)
  return gates
gradient: [logits]
