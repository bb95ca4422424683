op: fftn
extends: _many_axes.yaml
summary: The discrete Fourier transform along several axes.
reference: np.fft.fftn(x, s, axes, norm)
examples:
  - inputs: {x: [[1, 2], [3, 4j]]}
    outputs: [[[6+4j, 2-4j], [0-4j, -4+4j]]]
  - inputs: {x: [[0, 1], [5, 5]]}
    attributes: {s: [4, 1], axes: [1, 0]}
    outputs: [[[1, -1j, -1, 1j]]]
