op: cumulative_prod
extends: _cumulative.yaml
summary: The running product along an axis.
reference: np.cumulative_prod(x, axis=axis, dtype=dtype, include_initial=include_initial)
examples:
  - inputs: {x: [2, 3, 4]}
    outputs: [[2, 6, 24]]
  - inputs: {x: [1+2j, 3-5j, 1j]}
    outputs: [[1+2j, 13+1j, -1+13j]]
