op: scatter_add
summary: x, with each update added at its index along an axis. Indices may repeat.
tags: [nn, indexing]
dtypes: [int, uint, float]
inputs:
  x: {}
  indices:
    shape: ['x.shape[:axis]...', count, 'x.shape[axis:][1:]...']
    dtype: int64
    range: [0, 'x.shape[axis] - 1']
  updates: {shape: indices.shape...}
attributes:
  axis: {default: 0, axis_of: x}
reference: _scatter.py:scatter_elements
gradient: [x, updates]
examples:
  - inputs: {x: [1, 2, 3], indices: [2, 0, 2], updates: [10, 20, 30]}
    outputs: [[21, 2, 43]]
invalid:
  - inputs: {x: [1, 2], indices: [2], updates: [5]}
    reason: an index is out of range
