# Windows on NCHW images. The padding is at most half a window, so every window holds an element.
extends: _pooling.yaml
sizes:
  c: [1, inf]
  rows: [1, inf]
  columns: [1, inf]
inputs:
  x:  # at least as large as a window
    shape:
      - n
      - c
      - rows + max(kernel[0] - 1 - 2 * padding[0], 0)
      - columns + max(kernel[1] - 1 - 2 * padding[1], 0)
attributes:
  kernel:
    one_of:
      - {range: [1, 4], length: 2}
      - {range: [2, 3], length: 2}
      - {range: [1, "32 if n * c * (rows + 31) * (columns + 31) < 13000 else 4"], length: 2}
  stride: {default: [1, 1], range: [1, 3], length: 2}
  padding: {default: [0, 0], range: [0, 2], length: 2, value: "[min(p, k // 2) for p, k in zip(padding, kernel)]"}
invalid:
  - shapes: {x: [1, 1, 4, 4]}
    attributes: {kernel: [2, 2], stride: [0, 0]}
    reason: a stride is zero
  - shapes: {x: [1, 1, 4, 4]}
    attributes: {kernel: [0, 0]}
    reason: the window is empty
