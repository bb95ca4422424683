# Windows on NCL sequences. The padding is at most half a window, so every window holds an element.
extends: _pooling.yaml
sizes:
  c: [1, inf]
  length: [1, inf]
inputs:
  x:  # at least as large as a window
    shape:
      - n
      - c
      - length + max(kernel[0] - 1 - 2 * padding[0], 0)
attributes:
  kernel:
    one_of:
      - {range: [1, 4], length: 1}
      - {range: [2, 3], length: 1}
      - {range: [1, "max(min(2**17 // max(n * c * (length + 256), 1), 512), 4)"], length: 1}
  stride: {default: [1], range: [1, 3], length: 1}
  padding: {default: [0], range: [0, 2], length: 1, value: "[min(p, k // 2) for p, k in zip(padding, kernel)]"}
invalid:
  - shapes: {x: [1, 1, 4]}
    attributes: {kernel: [2], stride: [0]}
    reason: a stride is zero
  - shapes: {x: [1, 1, 4]}
    attributes: {kernel: [0]}
    reason: the window is empty
