op: scatter_nd
extends: _scatter.yaml
summary: x, with a slice of updates put at each tuple along the last axis of indices, or reduced into it.
sizes:
  picks: [0, 2]
  depth: [1, 4]
inputs:
  indices:
    shape: [picks..., 'min(depth, x.ndim)']
    dtype: int64
    range: [-max(x.shape), max(x.shape) - 1]
    value: |
      ends = np.array(x.shape[: indices.shape[-1]])
      if reduction != "none" or not indices.size:
          return (indices + ends) % (2 * ends) - ends
      distinct = np.random.default_rng(abs(indices.sum())).choice(prod(ends), indices.shape[:-1], replace=False)
      return np.stack(np.unravel_index(distinct, ends), -1) - ends * (indices < 0)
  updates: {shape: ['indices.shape[:-1]...', 'x.shape[indices.shape[-1]:]...']}
require:
  - x.ndim >= 1
  - 'not indices.size or all(x.shape[: indices.shape[-1]])'
reference: _scatter.py:scatter_nd
examples:
  - inputs: {x: [[1, 2], [3, 4]], indices: [[-1]], updates: [[7, 8]]}
    outputs: [[[1, 2], [7, 8]]]
  - inputs: {x: [[1, 2], [3, 4]], indices: [[0, 1], [1, 0], [0, 1]], updates: [5, 2, 3]}
    attributes: {reduction: mul}
    outputs: [[[1, 30], [6, 4]]]
invalid:
  - inputs: {x: [1, 2], indices: [[2]], updates: [5]}
    reason: an index is out of range
  - inputs: {x: [1, 2], indices: [[0]], updates: [5, 6]}
    reason: there is not one update for each tuple
