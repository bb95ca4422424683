op: mean
extends: _reduction.yaml
summary: The mean over some axes. That of no elements is NaN.
dtypes: [float, complex]
reference: np.mean(x, axis, keepdims=keepdims)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    outputs: [3.5]
  - inputs: {x: [1+2j, 3-5j]}
    outputs: [2-1.5j]
