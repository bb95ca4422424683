op: digamma
extends: _special.yaml
summary: The derivative of lgamma. It is ∓∞ at ±0, and NaN at the negative integers.
reference: special.digamma(x)
examples:  # −γ, 1 − γ, −γ − log 4, 2 − γ − log 4
  - inputs: {x: [1, 2, 0.5, -0.5, 0, -2]}
    outputs: [[-0.577215665, 0.422784335, -1.963510026, 0.036489974, -.inf, .nan]]
