op: all
extends: _reduction.yaml
summary: Whether every element over some axes is other than zero.
dtypes: [bool, int, uint, float, complex]
reference: np.all(x, axis, keepdims=keepdims)
gradient: []
examples:
  - inputs: {x: [1, 0]}
    outputs: [false]
