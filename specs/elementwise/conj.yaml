op: conj
extends: _unary.yaml
summary: The complex conjugate, which of a real number is itself.
dtypes: [int, uint, float, complex]
reference: np.conj(x)
tolerance: exact
examples:
  - inputs: {x: [-3, 2]}
    outputs: [[-3, 2]]
  - inputs: {x: [1+2j]}
    outputs: [[1-2j]]
