op: lion
summary: One step of the Lion optimiser.
dtypes: [float32]
inputs:
  p: {shape: [rows, n], range: [-10, 10]}
  g: {shape: [rows, n], range: [-10, 10]}
  m: {shape: [rows, n], range: [-10, 10]}
attributes:
  lr: {default: 1e-2, range: [1e-3, 1e-1]}
outputs:
  new_p: {into: p}
  new_m: {into: m}
reference: |
  flat = p.reshape(-1)
  flat -= lr * np.sign(0.9 * m + 0.1 * g).ravel()
  np.add(0.99 * m, 0.01 * g, out=m)
  return p, m
