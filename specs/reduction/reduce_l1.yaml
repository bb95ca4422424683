op: reduce_l1
extends: _mapped_sum.yaml
summary: The sum of magnitudes over some axes.
dtypes: [int32, int64, uint32, uint64, float]
reference: np.sum(np.abs(x), axis, x.dtype, keepdims=keepdims)
examples:
  - inputs: {x: [[1, -2], [-3, 4]]}
    attributes: {axis: 1}
    outputs: [[[3], [7]]]
