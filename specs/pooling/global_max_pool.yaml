op: global_max_pool
extends: _planes.yaml
summary: The largest element of each channel, or its NaN. The spatial axes stay, with size 1.
reference: np.max(x, tuple(range(2, x.ndim)), keepdims=True)
tolerance: exact
examples:
  - inputs: {x: [[[1, 6, 2], [-4, -3, -5]]]}
    outputs: [[[[6], [-3]]]]
