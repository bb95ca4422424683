op: imag
extends: _unary.yaml
summary: The imaginary part.
dtypes: [complex]
reference: np.imag(x)
tolerance: exact
examples:
  - inputs: {x: [1-2j, nan+3j]}
    outputs: [[-2, 3]]
