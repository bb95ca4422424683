op: selective_scan
summary: The recurrence of a selective state space model.
dtypes: [float]
inputs:
  u: {shape: [steps, d], range: [-2, 2]}
  delta: {shape: [steps, d], range: [-3, 3]}
  A: {shape: [d, n], range: [-2, -0.01]}
  B: {shape: [steps, n], range: [-2, 2]}
  C: {shape: [steps, n], range: [-2, 2]}
require: [1 <= steps <= 12]
reference: |
  def softplus(z):
      return np.logaddexp(0, z)

  dt = softplus(delta)
  state = np.zeros(A.shape)
  ys = []
  for t in range(u.shape[0]):
      state = np.exp(dt[t][:, None] * A) * state + np.multiply.outer(dt[t] * u[t], B[t])
      ys.append(state @ C[t])
  return np.array(ys)
gradient: [u, delta, A, B, C]
