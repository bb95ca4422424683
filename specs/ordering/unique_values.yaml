op: unique_values
extends: _unique.yaml
summary: The distinct values of x, in any order.
outputs: [values]
reference: open_where(True, np.unique_values(x))
examples:
  - inputs: {x: [1, 0, 1, 1]}
    outputs: {values: [0, 1]}
