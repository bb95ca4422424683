op: log1p
extends: _unary.yaml
summary: log(1 + x), accurate near 0.
tags: [core, array_api, elementwise]
dtypes: [float, complex]
reference: np.log1p(x)
examples:
  - inputs: {x: [1, 1e-10, -1]}
    outputs: [[0.693147181, 1e-10, -.inf]]
  - inputs: {x: [0.5-2j]}
    outputs: [[0.916290732-0.927295218j]]
