op: gather_nd
extends: ../shape/_moving.yaml
summary: The slices of x at the tuples along the last axis of indices. The first batch_dims axes are shared.
tags: [indexing]
sizes:
  picks: [0, 2]
  depth: [1, 4]
inputs:
  indices:
    shape: ['x.shape[:batch_dims]...', picks..., 'min(depth, x.ndim - batch_dims)']
    dtype: int64
    range: [-max(x.shape), max(x.shape) - 1]
    value: |
      ends = np.array(x.shape[batch_dims:][: indices.shape[-1]])
      return (indices + ends) % (2 * ends) - ends
attributes:
  batch_dims: {default: 0, range: [0, x.ndim - 1]}
require:
  - x.ndim >= 1
  - 'not indices.size or all(x.shape[batch_dims:][: indices.shape[-1]])'
reference: |
  batch = np.indices(indices.shape[:-1], sparse=True)[:batch_dims]
  return x[(*batch, *np.moveaxis(indices, -1, 0))]
examples:
  - inputs: {x: [[1, 2], [3, 4]], indices: [[1, 0], [0, -1]]}
    outputs: [[3, 2]]
  - inputs: {x: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]], indices: [[1], [0]]}
    attributes: {batch_dims: 1}
    outputs: [[[3, 4], [5, 6]]]
invalid:
  - inputs: {x: [1, 2], indices: [[0, 0]]}
    reason: a tuple is longer than x has axes
  - inputs: {x: [1, 2], indices: [[2]]}
    reason: an index is out of range
