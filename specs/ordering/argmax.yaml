op: argmax
extends: _arg_extreme.yaml
summary: The place of the largest element.
reference: np.argmax(x, axis, keepdims=keepdims)
examples:
  - inputs: {x: [[1, 7], [7, 2]]}
    outputs: [1]
