op: irfft
extends: _one_axis.yaml
summary: The inverse of rfft. It ignores the imaginary part of a frequency that is its own mirror image.
require:
  - n is not None or x.shape[axis] >= 2
reference: np.fft.irfft(x, n, axis, norm)
examples:
  - inputs: {x: [10, -2+2j, -2]}
    outputs: [[1, 2, 3, 4]]
  - inputs: {x: [3, 1.5]}
    attributes: {n: 3}
    outputs: [[2, 0.5, 0.5]]
