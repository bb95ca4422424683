# Reductions that have no result for no elements.
extends: _reduction.yaml
require:
  - all(x.shape[a] for a in (range(x.ndim) if axis is None else np.atleast_1d(axis)))
