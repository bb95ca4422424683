op: trace
extends: _matrices.yaml
summary: The sum along one diagonal of each matrix. Integers accumulate in 64 bits, unless `dtype` is given.
dtypes: [int, uint, float, complex]
attributes:
  offset: {default: 0, range: [-m - 1, n + 1]}
  dtype: {default: null, dtypes: [int, uint, float, complex]}
require:
  - dtype is None or np.can_cast(x.dtype, dtype) and all((kind in dtype.name) == (kind in x.dtype.name) for kind in ("float", "complex"))
reference: np.linalg.trace(x, offset=offset, dtype=dtype)
examples:
  - inputs: {x: [[1, 2, 3], [4, 5, 6]]}
    attributes: {offset: 1}
    outputs: [8]
  - inputs: {x: [[100, 0], [0, 100]]}
    outputs: [200]
