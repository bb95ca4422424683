op: tan
extends: _unary.yaml
summary: The tangent.
dtypes: [float, complex]
reference: np.tan(x)
examples:
  - inputs: {x: [0, 1, .inf]}
    outputs: [[0, 1.557407725, .nan]]
  - inputs: {x: [0.5-2j]}
    outputs: [[0.0302159873-0.97994085j]]
