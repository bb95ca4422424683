# Running sums and products. Only a vector may leave out the axis.
extends: _accumulating.yaml
attributes:
  axis: {default: null, axis_of: x}
  dtype: {default: null, dtypes: [int, uint, float, complex]}
  keepdims: null
  include_initial: {default: false, choices: [false, true]}
require:
  - axis is not None or x.ndim == 1
