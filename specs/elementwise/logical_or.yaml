op: logical_or
extends: _binary.yaml
summary: x1 or x2.
dtypes: [bool]
reference: np.logical_or(x1, x2)
gradient: []
examples:
  - inputs: {x1: [[false], [true]], x2: [false, true]}
    outputs: [[[false, true], [true, true]]]
