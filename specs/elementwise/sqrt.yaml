op: sqrt
extends: _unary.yaml
summary: The square root.
tags: [core, array_api, elementwise]
dtypes: [float, complex]
reference: np.sqrt(x)
examples:
  - inputs: {x: [4, 2, -1]}
    outputs: [[2, 1.414213562, .nan]]
  - inputs: {x: [0.5-2j, -4-0j, -4+0j]}
    outputs: [[1.13171392-0.883615531j, 0-2j, 0+2j]]
