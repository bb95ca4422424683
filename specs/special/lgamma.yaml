op: lgamma
extends: _special.yaml
summary: The logarithm of the magnitude of the gamma function. It is +∞ at the poles and at both infinities.
reference: special.gammaln(np.where(np.isinf(x), inf, x))  # SciPy's own is −∞ at −∞
examples:  # log 24, log √π, log 2√π
  - inputs: {x: [1, 5, 0.5, -0.5, 0, -3, -.inf]}
    outputs: [[0, 3.178053830, 0.572364943, 1.265512123, .inf, .inf, .inf]]
