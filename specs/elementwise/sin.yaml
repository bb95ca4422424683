op: sin
extends: _unary.yaml
summary: The sine.
dtypes: [float, complex]
reference: np.sin(x)
examples:
  - inputs: {x: [0, 1, .inf]}
    outputs: [[0, 0.841470985, .nan]]
  - inputs: {x: [0.5-2j]}
    outputs: [[1.8036927-3.18286945j]]
