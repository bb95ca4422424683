op: ihfft
extends: _one_axis.yaml
summary: The inverse of hfft.
dtypes: [float32, float64]
reference: np.fft.ihfft(x, n, axis, norm)
examples:
  - inputs: {x: [4, 0, 4, -4]}
    outputs: [[1, 1j, 3]]
