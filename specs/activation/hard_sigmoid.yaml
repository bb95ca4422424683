op: hard_sigmoid
extends: ../elementwise/_unary.yaml
summary: alpha·x + beta, clipped to [0, 1].
tags: [core, activation]
attributes:
  alpha:  # 1/6 is the other slope in common use
    default: 0.2
    one_of: [{range: [-100.0, 100.0]}, {choices: [1 / 6]}]
  beta: {default: 0.5, range: [-100.0, 100.0]}
reference: np.clip(alpha * x + beta, 0, 1)
examples:
  - inputs: {x: [-3, 0, 1, 3]}
    outputs: [[0, 0.5, 0.7, 1]]
  - inputs: {x: [-4, -1.5, 0, 4]}
    attributes: {alpha: 0.16666666666666666}
    outputs: [[0, 0.25, 0.5, 1]]
