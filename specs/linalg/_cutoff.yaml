# Singular values up to rtol times the largest count as zero. By default, rtol is max(m, n)·eps.
extends: _rectangular.yaml
attributes:
  rtol: {default: null, range: [1e-5, 0.9]}
