op: hfft
extends: _one_axis.yaml
summary: The real spectrum of a Hermitian signal, from its first half.
require:
  - n is not None or x.shape[axis] >= 2
reference: np.fft.hfft(x, n, axis, norm)
examples:
  - inputs: {x: [1, 1j, 3]}
    outputs: [[4, 0, 4, -4]]
