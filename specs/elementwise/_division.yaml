# An integer divided by zero has no defined result, and kernels may trap on it, so no case does that.
extends: _binary.yaml
dtypes: [int, uint, float]
inputs:
  x2: {value: 'x2 if x2.dtype.kind == "f" else x2 + (x2 == 0)'}
