# Sums and products. Integers accumulate in 64 bits, unless `dtype` names another type that holds x.
extends: _reduction.yaml
dtypes: [int, uint, float, complex]
attributes:
  dtype: {default: null, dtypes: [int, uint, float, complex]}
  keepdims: {default: false, choices: [false, true]}
require:
  - dtype is None or np.can_cast(x.dtype, dtype) and all((kind in dtype.name) == (kind in x.dtype.name) for kind in ("float", "complex"))
