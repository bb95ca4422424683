op: log_softmax
extends: _along_axis.yaml
summary: The logarithm of softmax.
reference: |
  shifted = x - np.max(x, axis, keepdims=True)
  return shifted - np.log(np.sum(np.exp(shifted), axis, keepdims=True))
examples:
  - inputs: {x: [[0, 1], [-.inf, 1000]]}
    outputs: [[[-1.313261688, -0.313261688], [-.inf, 0]]]
