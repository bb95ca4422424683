op: isin
summary: Whether each element of x1 equals some element of x2.
tags: [array_api, set]
dtypes: [int, uint]
inputs:
  x1: {shape: [elements...]}
  x2: {shape: [candidates...]}
attributes:
  invert: {default: false, choices: [false, true]}
reference: np.isin(x1, x2, invert=invert)
examples:
  - inputs: {x1: [[1, 2], [3, 4]], x2: [4, 1, 7]}
    outputs: [[[true, false], [false, true]]]
