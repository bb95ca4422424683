op: cumulative_sum
extends: _cumulative.yaml
summary: The running sum along an axis.
reference: np.cumulative_sum(x, axis=axis, dtype=dtype, include_initial=include_initial)
examples:
  - inputs: {x: [1, 2, 3]}
    outputs: [[1, 3, 6]]
