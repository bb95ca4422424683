# x is flattened to (M, K) at `axis`, and w to (N, K) at `axis_w`.
dtypes: [float]
sizes:
  rows: [0, 2]
  inner: [1, 2]
  units: [0, 2]
inputs:
  x: {shape: [rows..., inner...]}
  w: {shape: [[units..., inner...], [units..., prod(inner)]]}
attributes:
  axis: {default: 1, choices: [len(rows), len(rows) - x.ndim]}
  axis_w: {default: 1, choices: [len(units), len(units) - w.ndim]}
require:
  - x.shape[:axis] == rows and axis < x.ndim
  - w.shape[:axis_w] == units and axis_w < w.ndim
intended:
  attributes.axis_w: The other inputs' shapes already say where w is split.
