op: log
extends: _unary.yaml
summary: The natural logarithm.
tags: [core, array_api, elementwise]
dtypes: [float, complex]
reference: np.log(x)
examples:
  - inputs: {x: [1, 2, 0, -1]}
    outputs: [[0, 0.693147181, -.inf, .nan]]
  - inputs: {x: [0.5-2j, -1-0j]}
    outputs: [[0.723459491-1.32581766j, 0-3.14159265j]]
