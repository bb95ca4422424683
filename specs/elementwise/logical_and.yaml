op: logical_and
extends: _binary.yaml
summary: x1 and x2.
dtypes: [bool]
reference: np.logical_and(x1, x2)
gradient: []
examples:
  - inputs: {x1: [[false], [true]], x2: [false, true]}
    outputs: [[[false, false], [false, true]]]
