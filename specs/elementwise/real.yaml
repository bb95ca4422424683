op: real
extends: _unary.yaml
summary: The real part, which of a real number is itself.
dtypes: [int, uint, float, complex]
reference: np.real(x)
tolerance: exact
examples:
  - inputs: {x: [-3, 2]}
    outputs: [[-3, 2]]
  - inputs: {x: [1+2j]}
    outputs: [[1]]
