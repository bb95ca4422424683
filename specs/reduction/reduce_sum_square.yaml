op: reduce_sum_square
extends: _mapped_sum.yaml
summary: The sum of squares over some axes.
dtypes: [int32, int64, uint32, uint64, float]
reference: np.sum(x * x, axis, x.dtype, keepdims=keepdims)
examples:
  - inputs: {x: [[1, -2], [-3, 4]]}
    attributes: {axis: 0, keepdims: false}
    outputs: [[10, 20]]
