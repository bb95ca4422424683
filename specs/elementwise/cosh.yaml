op: cosh
extends: _unary.yaml
summary: The hyperbolic cosine.
dtypes: [float, complex]
reference: np.cosh(x)
examples:
  - inputs: {x: [0, -1]}
    outputs: [[1, 1.543080635]]
  - inputs: {x: [0.5-2j]}
    outputs: [[-0.469257978-0.47383062j]]
