op: any
extends: _reduction.yaml
summary: Whether some element over some axes is other than zero.
dtypes: [bool, int, uint, float, complex]
reference: np.any(x, axis, keepdims=keepdims)
gradient: []
examples:
  - inputs: {x: [1, 0]}
    outputs: [true]
