op: unique_all
extends: unique_inverse.yaml
summary: The distinct values of x, where each first occurs, which each element has, and their counts.
outputs: [values, indices, inverse_indices, counts]
reference: tuple(open_where(True, part) for part in np.unique_all(x))
properties:
  - counts == np.bincount(inverse_indices.ravel(), minlength=len(values))
  - (0 <= indices) & (indices < x.size)
  - inverse_indices.ravel()[indices] == np.arange(len(values))
  - indices[inverse_indices.ravel()] <= np.arange(x.size)
examples:
  - inputs: {x: [1, 0, 1, 1]}
    outputs: {values: [0, 1], indices: [1, 0], inverse_indices: [1, 0, 1, 1], counts: [1, 3]}
