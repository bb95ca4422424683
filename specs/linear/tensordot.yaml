op: tensordot
summary: Contracts the last axes of x1 with the first of x2, or the axes that two lists pair up.
tags: [array_api, linear]
dtypes: [int, uint, float, complex]
sizes:
  left: [0, 2]
  inner: [0, 3]
  right: [0, 2]
inputs:
  x1:
    shape: [left..., inner...]
    value: x1 if isinstance(axes, int) else np.moveaxis(x1, range(-len(inner), 0), axes[0])
  x2:
    shape: [inner..., right...]
    value: x2 if isinstance(axes, int) else np.moveaxis(x2, range(len(inner)), axes[1])
attributes:
  axes:
    default: 2
    one_of:
      - value: len(inner)
      - range: [0, 999]
        value: |
          random, ranks = np.random.default_rng(axes), (len(left + inner), len(inner + right))
          return [random.permutation(r)[: len(inner)] - r * random.integers(2, size=len(inner)) for r in ranks]
require:
  - not isinstance(axes, int) or axes == len(inner)
reference: np.tensordot(x1, x2, axes)
gradient: [x1, x2]
examples:
  - inputs: {x1: [[1, 2], [3, 4]], x2: [[5, 6], [7, 8]]}
    sizes: {inner: [2, 2]}
    outputs: [70]
  - inputs: {x1: [[1, 2], [3, 4]], x2: [[5, 6], [7, 8]]}
    attributes: {axes: [[0], [-1]]}
    outputs: [[[23, 31], [34, 46]]]
invalid:
  - shapes: {x1: [2, 3], x2: [4, 2]}
    attributes: {axes: 1}
    reason: the contracted axes differ in size
  - shapes: {x1: [3], x2: [3]}
    reason: there are fewer axes than it is to contract
