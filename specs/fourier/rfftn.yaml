op: rfftn
extends: _many_axes.yaml
summary: The transform of real numbers along several axes, without the negative frequencies of the last.
dtypes: [float32, float64]
reference: np.fft.rfftn(x, s, axes, norm)
examples:
  - inputs: {x: [[1, 2, 3, 4], [1, 0, 0, 0]]}
    outputs: [[[11, -1+2j, -1], [9, -3+2j, -3]]]
