op: ifftshift
extends: _shift.yaml
summary: The inverse of fftshift.
reference: np.fft.ifftshift(x, axes)
examples:
  - inputs: {x: [-2, -1, 0, 1, 2]}
    outputs: [[0, 1, 2, -2, -1]]
