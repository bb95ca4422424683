op: acos
extends: _unary.yaml
summary: The inverse cosine.
dtypes: [float, complex]
reference: np.arccos(x)
examples:
  - inputs: {x: [1, 0, -1, 2]}
    outputs: [[0, 1.570796327, 3.141592654, .nan]]
  - inputs: {x: [0.5-2j, 2+0j]}
    outputs: [[1.34977769+1.46571535j, 0-1.3169579j]]
