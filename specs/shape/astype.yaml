op: astype
extends: _moving.yaml
summary: x in another dtype. Floats are truncated to integers; what the dtype cannot hold is open.
attributes:
  dtype: {dtypes: [bool, int, uint, float, complex]}
  copy: {default: true, choices: [true, false]}
require:
  - x.dtype.kind != "c" or dtype.kind in "bc"  # the standard lets no cast drop an imaginary part
tolerance: exact
reference: x.astype(dtype)
examples:
  - inputs: {x: [1.75, -2.5]}
    attributes: {dtype: int32}
    outputs: [[1, -2]]
  - inputs: {x: [1.75, -2.5]}
    attributes: {dtype: float32}
    outputs: [[1.75, -2.5]]
intended:
  attributes.copy: It decides only whether memory is shared.
