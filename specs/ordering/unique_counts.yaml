op: unique_counts
extends: _unique.yaml
summary: The distinct values of x, and how often each occurs.
outputs: [values, counts]
reference: tuple(open_where(True, part) for part in np.unique_counts(x))
properties:
  - |
    ordered = np.sort(x[~np.isnan(x)])
    equal = np.searchsorted(ordered, values, "right") - np.searchsorted(ordered, values, "left")
    return counts == np.where(np.isnan(values), 1, equal)
examples:
  - inputs: {x: [1, 0, 1, 1]}
    outputs: {values: [0, 1], counts: [1, 3]}
