op: gru_cell
extends: _cell.yaml
summary: One step of a gated recurrent unit. The gates are reset, update, new; the reset acts after w_hh and b_hh.
inputs:
  w_ih: {shape: [3 * hidden, features]}
  w_hh: {shape: [3 * hidden, hidden]}
  b_ih: {shape: [3 * hidden], optional: true}
  b_hh: {shape: [3 * hidden], optional: true}
reference: |
  (x_reset, x_update, x_new), (h_reset, h_update, h_new) = (
      np.split(v @ w.T if b is None else v @ w.T + b, 3, 1) for v, w, b in ((x, w_ih, b_ih), (h, w_hh, b_hh))
  )
  reset, update = special.expit(x_reset + h_reset), special.expit(x_update + h_update)
  new = np.tanh(x_new + reset * h_new)
  return (1 - update) * new + update * h
gradient: [x, h, w_ih, w_hh, b_ih, b_hh]
examples:  # reset is 1/2, update is sigmoid(1), and new is tanh(1 + 2/2)
  - inputs: {x: [[1]], h: [[2]], w_ih: [[2], [0], [1]], w_hh: [[-1], [0], [0.5]], b_ih: [0, 1, 0], b_hh: [0, 0, 1]}
    outputs: [[[1.721384105]]]
