op: irfftn
extends: _many_axes.yaml
summary: The inverse of rfftn.
require:
  # Libraries disagree on whether a last size of -1 is that of the input or of the output.
  - s[-1] >= 1 if s else x.shape[axes[-1] if axes else -1] >= 2
reference: np.fft.irfftn(x, s, axes, norm)
examples:
  - inputs: {x: [[11, -1+2j, -1], [9, -3+2j, -3]]}
    outputs: [[[1, 2, 3, 4], [1, 0, 0, 0]]]
