# What the normalisations share.
tags: [nn, normalization]
dtypes: [float]
attributes:
  eps: {default: 1e-5, range: [1e-12, 1.0]}
gradient: [x, weight, bias]
in_place: [x]
