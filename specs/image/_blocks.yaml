# What the moves between channels and blocks of pixels share.
extends: _moving.yaml
sizes:
  c: [1, inf]
  rows: [1, inf]
  columns: [1, inf]
attributes:
  blocksize: {range: [1, "4 if n * c * rows * columns < 2**13 else 2"]}
  # Along the deep axis, the channel varies fastest in DCR and slowest in CRD, which is PyTorch's pixel shuffle.
  mode: {default: DCR, choices: [CRD, DCR, CRD]}
