op: acosh
extends: _unary.yaml
summary: The inverse hyperbolic cosine.
dtypes: [float, complex]
reference: np.arccosh(x)
examples:
  - inputs: {x: [1, 2, 0]}
    outputs: [[0, 1.316957897, .nan]]
  - inputs: {x: [0.5-2j]}
    outputs: [[1.46571535-1.34977769j]]
