op: adamw
summary: One step of Adam with decoupled weight decay.
dtypes: [float32, float64]
inputs:
  p: {shape: [n], range: [-10, 10]}
  g: {shape: [n], range: [-10, 10]}
  m: {shape: [n], range: [-10, 10]}
  v: {shape: [n], range: [0, 100]}
attributes:
  step: {range: [1, 1000]}
  lr: {default: 1e-3, range: [1e-4, 1e-1]}
  decay: {default: 0.01, range: [0.0, 0.1]}
outputs:
  new_p: {into: p}
  new_m: {into: m}
  new_v: {into: v}
reference: |
  beta1, beta2, eps = 0.9, 0.999, 1e-8
  p *= 1 - lr * decay
  m[:] = beta1 * m + (1 - beta1) * g
  v *= beta2
  v += (1 - beta2) * np.square(g)
  p -= lr * (m / (1 - beta1 ** step)) / (np.sqrt(v / (1 - np.power(beta2, step))) + eps)
  return p, m, v
