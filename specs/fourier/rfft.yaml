op: rfft
extends: _one_axis.yaml
summary: The transform of real numbers along one axis, without its negative frequencies.
dtypes: [float32, float64]
reference: np.fft.rfft(x, n, axis, norm)
examples:
  - inputs: {x: [1, 2, 3, 4]}
    outputs: [[10, -2+2j, -2]]
  - inputs: {x: [0, 3]}
    attributes: {n: 3, norm: forward}
    outputs: [[1, -0.5-0.866025404j]]
