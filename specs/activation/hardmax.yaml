op: hardmax
extends: _along_axis.yaml
summary: 1 at the first largest element along an axis, and 0 elsewhere. A slice that holds NaN is open.
reference: |
  places = np.indices(x.shape, sparse=True)[axis]
  return (places == np.argmax(x, axis, keepdims=True)).astype(x.dtype)
gradient: []
examples:
  - inputs: {x: [[1, 3, 3], [-1, -2, -5]]}
    outputs: [[[0, 1, 0], [1, 0, 0]]]
