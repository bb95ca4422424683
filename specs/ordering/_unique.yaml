# The order of the values is open, so the references give only shapes and dtypes, and properties do the rest.
# Each NaN is a value of its own.
tags: [array_api, set]
dtypes: [bool, int, uint, float, complex]
inputs:
  x: {}
properties:
  - np.isin(x, values) | np.isnan(x)
  - np.isnan(values).sum() == np.isnan(x).sum()
