op: unique_inverse
extends: _unique.yaml
summary: The distinct values of x, and for each element of x the index of its value.
outputs: [values, inverse_indices]
reference: tuple(open_where(True, part) for part in np.unique_inverse(x))
properties:
  - (0 <= inverse_indices) & (inverse_indices < len(values))
  - (values[inverse_indices] == x) | (np.isnan(values[inverse_indices]) & np.isnan(x))
examples:
  - inputs: {x: [1, 0, 1, 1]}
    outputs: {values: [0, 1], inverse_indices: [1, 0, 1, 1]}
