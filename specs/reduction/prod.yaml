op: prod
extends: _accumulating.yaml
summary: The product over some axes.
reference: np.prod(x, axis, dtype, keepdims=keepdims)
examples:
  - inputs: {x: [[1, 2], [3, 4]]}
    outputs: [24]
  - inputs: {x: [1+2j, 3-5j]}
    outputs: [13+1j]
