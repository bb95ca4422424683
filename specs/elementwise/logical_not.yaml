op: logical_not
extends: _unary.yaml
summary: Not x.
tags: [core, array_api, elementwise]
dtypes: [bool]
reference: np.logical_not(x)
gradient: []
examples:
  - inputs: {x: [true, false]}
    outputs: [[false, true]]
