op: ifftn
extends: _many_axes.yaml
summary: The inverse of fftn.
reference: np.fft.ifftn(x, s, axes, norm)
examples:
  - inputs: {x: [[6+4j, 2-4j], [0-4j, -4+4j]]}
    outputs: [[[1, 2], [3, 4j]]]
