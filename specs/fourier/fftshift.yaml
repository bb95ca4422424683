op: fftshift
extends: _shift.yaml
summary: Rolls the zero frequency to the middle.
reference: np.fft.fftshift(x, axes)
examples:
  - inputs: {x: [0, 1, 2, -2, -1]}
    outputs: [[-2, -1, 0, 1, 2]]
