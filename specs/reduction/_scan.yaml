# Running results along an axis that must be named.
extends: _reduction.yaml
tags: [reduction]
attributes:
  axis: {axis_of: x}
  keepdims: null
