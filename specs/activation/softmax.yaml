op: softmax
extends: _along_axis.yaml
summary: Exponentials, normalised to sum to 1 along an axis.
reference: |
  e = np.exp(x - np.max(x, axis, keepdims=True))
  return e / np.sum(e, axis, keepdims=True)
examples:
  - inputs: {x: [[0, 1], [-.inf, 1000]]}
    outputs: [[[0.268941421, 0.731058579], [0, 1]]]
