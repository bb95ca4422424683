op: xlogy
extends: ../elementwise/_binary.yaml
summary: x1·log(x2), and 0 where x1 is 0 unless x2 is NaN.
tags: [special, elementwise]
reference: special.xlogy(x1, x2)
examples:
  - inputs: {x1: [3, 0, 0, 0, 1], x2: [2, 0, -1, .nan, 0]}
    outputs: [[2.079441542, 0, 0, .nan, -.inf]]
