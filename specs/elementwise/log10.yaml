op: log10
extends: _unary.yaml
summary: The logarithm to base 10.
dtypes: [float, complex]
reference: np.log10(x)
examples:
  - inputs: {x: [1000, 2, 0]}
    outputs: [[3, 0.301029996, -.inf]]
  - inputs: {x: [0.5-2j]}
    outputs: [[0.314194465-0.575795295j]]
