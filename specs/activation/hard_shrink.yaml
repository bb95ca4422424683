op: hard_shrink
extends: _shrinking.yaml
summary: 0 where |x| ≤ lambd, else x. NaN stays NaN.
reference: np.where(np.abs(x) <= lambd, 0, x)
tolerance: exact
examples:
  - inputs: {x: [-2, -0.5, 0.25, 3, .nan]}
    outputs: [[-2, 0, 0, 3, .nan]]
