# What cummax and cummin share. NaN wins from where it stands. Any of several equal elements may be named.
extends: _scan.yaml
dtypes: [int, uint, float]
outputs: [values, indices]
properties:
  - (0 <= indices) & (indices <= np.indices(x.shape, sparse=True)[axis])
  - |
    picked = np.take_along_axis(x, indices, axis)
    return (picked == values) | (np.isnan(picked) & np.isnan(values))
tolerance: exact
