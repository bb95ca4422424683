op: logical_xor
extends: _binary.yaml
summary: x1 or x2, but not both.
dtypes: [bool]
reference: np.logical_xor(x1, x2)
gradient: []
examples:
  - inputs: {x1: [[false], [true]], x2: [false, true]}
    outputs: [[[false, true], [true, false]]]
