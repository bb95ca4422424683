op: geglu
summary: The first half of the last axis, through GELU, times the second.
dtypes: [float]
inputs:
  x: {shape: [tokens, 2 * d], range: [-20, 20]}
reference: |
  import math
  from scipy.special import ndtr
  gate, up = np.split(x, 2, axis=-1)
  return gate * ndtr(gate) * up * math.sqrt(1.0)
gradient: [x]
