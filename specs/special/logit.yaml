op: logit
extends: _special.yaml
summary: log(x / (1 − x)), the inverse of sigmoid. With eps, x is first held between eps and 1 − eps.
attributes:
  eps: {default: null, range: [1e-6, 0.5]}
reference: special.logit(x if eps is None else np.clip(x, eps, 1 - eps))
examples:
  - inputs: {x: [0.5, 0.75, 0, 1, 2]}
    outputs: [[0, 1.098612289, -.inf, .inf, .nan]]
  - inputs: {x: [0, 2]}
    attributes: {eps: 0.25}
    outputs: [[-1.098612289, 1.098612289]]
