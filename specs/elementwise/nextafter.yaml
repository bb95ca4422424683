op: nextafter
extends: _binary.yaml
summary: The next value after x1 in the direction of x2.
reference: np.nextafter(x1, x2)
tolerance: exact
gradient: []
examples:
  - inputs: {x1: [1, 2], x2: [1, .nan]}
    outputs: [[1, .nan]]
