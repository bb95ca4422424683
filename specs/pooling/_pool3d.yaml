# Windows on NCDHW volumes. The padding is at most half a window, so every window holds an element.
extends: _pooling.yaml
sizes:
  c: [1, inf]
  layers: [1, inf]
  rows: [1, inf]
  columns: [1, inf]
inputs:
  x:  # at least as large as a window
    shape:
      - n
      - c
      - layers + max(kernel[0] - 1 - 2 * padding[0], 0)
      - rows + max(kernel[1] - 1 - 2 * padding[1], 0)
      - columns + max(kernel[2] - 1 - 2 * padding[2], 0)
attributes:
  kernel:
    one_of:
      - {range: [1, 3], length: 3}
      - {range: [2, 3], length: 3}
      - {range: [1, "8 if n * c * (layers + 7) * (rows + 7) * (columns + 7) < 30000 else 3"], length: 3}
  stride: {default: [1, 1, 1], range: [1, 3], length: 3}
  padding: {default: [0, 0, 0], range: [0, 2], length: 3, value: "[min(p, k // 2) for p, k in zip(padding, kernel)]"}
invalid:
  - shapes: {x: [1, 1, 4, 4, 4]}
    attributes: {kernel: [2, 2, 2], stride: [0, 0, 0]}
    reason: a stride is zero
  - shapes: {x: [1, 1, 4, 4, 4]}
    attributes: {kernel: [0, 0, 0]}
    reason: the window is empty
