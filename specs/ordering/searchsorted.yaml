op: searchsorted
summary: Where each element of x2 would go in x1, which is in order as it stands or by `sorter`.
tags: [array_api, search]
dtypes: [int, uint, float]
inputs:
  # Where NaN and −0 sort is open, so there are none: adding 0 turns −0 into 0.
  x1: {shape: [n], range: [-inf, inf], value: x1 + 0 if len(places) == 2 else np.sort(x1 + 0)}
  x2: {shape: [places...], range: [-inf, inf], value: x2 + 0}
  sorter: {shape: [n], dtype: int64, optional: true, value: np.argsort(x1)}
attributes:
  side: {default: left, choices: [left, right]}
require:
  - sorter is not None or np.all(x1[:-1] <= x1[1:])
reference: np.searchsorted(x1, x2, side, sorter)
examples:
  - inputs: {x1: [1, 2, 2, 5], x2: [0, 2, 9]}
    attributes: {side: right}
    outputs: [[0, 3, 4]]
invalid:
  - shapes: {x1: [2, 3], x2: [4], sorter: null}
    reason: x1 is no vector
