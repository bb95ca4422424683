op: global_average_pool
extends: _planes.yaml
summary: The mean of each channel. The spatial axes stay, with size 1.
reference: np.mean(x, tuple(range(2, x.ndim)), keepdims=True)
examples:
  - inputs: {x: [[[1, 2, 6], [0, -3, 0]]]}
    outputs: [[[[3], [-1]]]]
