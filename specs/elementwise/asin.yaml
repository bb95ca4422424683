op: asin
extends: _unary.yaml
summary: The inverse sine.
dtypes: [float, complex]
reference: np.arcsin(x)
examples:
  - inputs: {x: [0, 0.5, -1]}
    outputs: [[0, 0.523598776, -1.570796327]]
  - inputs: {x: [0.5-2j]}
    outputs: [[0.221018636-1.46571535j]]
