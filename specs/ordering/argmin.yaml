op: argmin
extends: _arg_extreme.yaml
summary: The place of the smallest element.
reference: np.argmin(x, axis, keepdims=keepdims)
examples:
  - inputs: {x: [[3, 1], [1, 2]]}
    outputs: [1]
