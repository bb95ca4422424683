op: prelu
extends: ../elementwise/_unary.yaml
summary: x for x ≥ 0, else slope·x. The slope broadcasts to x.
tags: [nn, activation]
inputs:
  x: {shape: [dims...]}
  slope: {shape: [dims...], broadcast: true}
# A kernel may select, or add slope·min(x, 0), which differ only where the slope is not finite.
reference: open_where(~np.isfinite(slope) & (x >= 0), np.where(x >= 0, x, slope * x))
gradient: [x, slope]
in_place: [x, slope]
examples:
  - inputs: {x: [[2, -4], [-1, -2]], slope: [0.5, 2]}
    outputs: [[[2, -8], [-0.5, -4]]]
invalid:
  - shapes: {x: [2, 3], slope: [4]}
    reason: the slope does not broadcast to x
