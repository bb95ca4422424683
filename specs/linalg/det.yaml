op: det
extends: _square.yaml
summary: The determinant of each matrix.
reference: np.linalg.det(x)
examples:
  - inputs: {x: [[0, 2, 1], [3, 1, 0], [1, 0, 4]]}
    outputs: [-25]
  - inputs: {x: [[1j, 2], [3, 1-1j]]}
    outputs: [-5+1j]
