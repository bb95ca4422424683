op: soft_shrink
extends: _shrinking.yaml
summary: x moved towards zero by lambd, and no further. NaN stays NaN.
reference: np.where(np.abs(x) <= lambd, 0, np.where(x > 0, x - lambd, x + lambd))
examples:
  - inputs: {x: [-2, -0.5, 0.25, 3, .nan]}
    outputs: [[-1.5, 0, 0, 2.5, .nan]]
invalid:
  - shapes: {x: [3]}
    attributes: {lambd: -1.0}
    reason: lambd is negative
