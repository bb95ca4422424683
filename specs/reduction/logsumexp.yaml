op: logsumexp
extends: _nonempty.yaml
summary: The logarithm of the sum of exponentials over some axes.
tags: [nn, reduction]
reference: |
  peak = np.max(x, axis, keepdims=True)
  peak = np.where(np.isinf(peak), 0, peak)
  y = np.log(np.sum(np.exp(x - peak), axis, keepdims=True)) + peak
  return y if keepdims else np.squeeze(y, axis)
examples:
  - inputs: {x: [1000, 1000, -.inf]}
    outputs: [1000.693147]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: the axis is out of range
