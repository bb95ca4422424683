op: abs
extends: _unary.yaml
summary: The magnitude of x.
tags: [core, array_api, elementwise]
dtypes: [int, uint, float, complex]
reference: np.abs(x)
tolerance: {float: exact}
examples:
  - inputs: {x: [-2, 0, 3]}
    outputs: [[2, 0, 3]]
  - inputs: {x: [3-4j, inf+nanj]}
    outputs: [[5, .inf]]
