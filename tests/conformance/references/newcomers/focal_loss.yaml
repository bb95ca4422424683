op: focal_loss
summary: Binary cross entropy that plays down the easy examples.
dtypes: [float]
inputs:
  logits: {shape: [n, classes], range: [-6, 6]}
  targets: {shape: [n, classes], dtype: bool}
attributes:
  gamma: {default: 2.0, choices: [1.0, 2.0, 3.0]}
  alpha: {default: 0.25, range: [0.1, 0.9]}
require: [n >= 1, classes >= 1]
reference: |
  from scipy import special as sp
  z = np.float64(logits)
  z = np.negative(z, where=~targets, out=z.copy())
  weight = np.select([targets], [alpha], default=1 - alpha)
  loss = -weight * np.float_power(1 - sp.expit(z), gamma) * sp.log_expit(z)
  return float(loss.mean())
gradient: [logits]
