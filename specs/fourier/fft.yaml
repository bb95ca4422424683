op: fft
extends: _one_axis.yaml
summary: The discrete Fourier transform along one axis.
reference: np.fft.fft(x, n, axis, norm)
examples:
  - inputs: {x: [1, 2, 3, 4]}
    outputs: [[10, -2+2j, -2, -2-2j]]
  - inputs: {x: [0, 2j]}
    attributes: {n: 4, norm: ortho}
    outputs: [[1j, 1, -1j, -1]]
  - inputs: {x: [0, 1, 0]}
    outputs: [[1, -0.5-0.866025404j, -0.5+0.866025404j]]
