op: ifft
extends: _one_axis.yaml
summary: The inverse of fft.
reference: np.fft.ifft(x, n, axis, norm)
examples:
  - inputs: {x: [10, -2+2j, -2, -2-2j]}
    outputs: [[1, 2, 3, 4]]
  - inputs: {x: [1, 1j, 5]}
    attributes: {n: 2, norm: forward}
    outputs: [[1+1j, 1-1j]]
