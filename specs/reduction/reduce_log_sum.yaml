op: reduce_log_sum
extends: _mapped_sum.yaml
summary: The logarithm of the sum over some axes, and so −∞ for no elements.
reference: np.log(np.sum(x, axis, keepdims=keepdims))
examples:
  - inputs: {x: [[1, 3], [3, -2]]}
    attributes: {axis: 1}
    outputs: [[[1.386294361], [0]]]
  - inputs: {x: []}
    outputs: [[-.inf]]
