op: cos
extends: _unary.yaml
summary: The cosine.
dtypes: [float, complex]
reference: np.cos(x)
examples:
  - inputs: {x: [0, 1, .inf]}
    outputs: [[1, 0.540302306, .nan]]
  - inputs: {x: [0.5-2j]}
    outputs: [[3.30163733+1.7388095j]]
