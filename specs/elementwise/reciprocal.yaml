op: reciprocal
extends: _unary.yaml
summary: 1 / x.
tags: [core, array_api, elementwise]
dtypes: [float, complex]
reference: 1 / x
examples:
  - inputs: {x: [4, -0.5, 0]}
    outputs: [[0.25, -2, .inf]]
  - inputs: {x: [0.5-2j]}
    outputs: [[0.117647059+0.470588235j]]
