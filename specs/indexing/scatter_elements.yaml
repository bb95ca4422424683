op: scatter_elements
extends: _scatter.yaml
summary: x, with each update put at its index along an axis, or reduced into the element there.
inputs:
  indices:  # on the other axes it may be smaller than x
    shape:
      - ['x.shape[:axis]...', 'min(count, x.shape[axis]) if reduction == "none" else count', 'x.shape[axis:][1:]...']
      - ['tuple((size + 1) // 2 for size in x.shape)...']
    dtype: int64
    range: ['-x.shape[axis]', 'x.shape[axis] - 1']
    value: |
      if reduction != "none" or not indices.size:
          return indices
      size, places = x.shape[axis], np.indices(indices.shape, sparse=True)[axis]
      distinct = np.random.default_rng(abs(indices.sum())).permutation(size)[places]
      return (np.take(indices, [0], axis) + distinct) % size - size * (indices < 0)
  updates: {shape: indices.shape...}
attributes:
  axis: {default: 0, axis_of: x}
  reduction: {default: none, choices: [add, mul, max, min]}
reference: _scatter.py:scatter_elements
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]], indices: [[-1, 0]], updates: [[7, 8]]}
    attributes: {axis: 1}
    outputs: [[[8, 2, 7], [4, 5, 6]]]
  - inputs: {x: [5, 5, 5], indices: [2, 0, 2], updates: [9, 1, 7]}
    attributes: {reduction: max}
    outputs: [[5, 5, 9]]
invalid:
  - inputs: {x: [1, 2], indices: [2], updates: [5]}
    reason: an index is out of range
  - inputs: {x: [1, 2], indices: [0, 1], updates: [5]}
    reason: there is not one update for each index
