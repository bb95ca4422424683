op: lstm_cell
extends: _cell.yaml
summary: One step of a long short-term memory. The gates are in the order input, forget, cell, output.
inputs:
  c: {shape: [n, hidden]}
  w_ih: {shape: [4 * hidden, features]}
  w_hh: {shape: [4 * hidden, hidden]}
  b_ih: {shape: [4 * hidden], optional: true}
  b_hh: {shape: [4 * hidden], optional: true}
outputs: [h_next, c_next]
reference: |
  gates = sum((b for b in (b_ih, b_hh) if b is not None), x @ w_ih.T + h @ w_hh.T)
  i, f, g, o = np.split(gates, 4, 1)
  cell = special.expit(f) * c + special.expit(i) * np.tanh(g)
  return special.expit(o) * np.tanh(cell), cell
gradient: [x, h, c, w_ih, w_hh, b_ih, b_hh]
examples:  # the gates come to 0, 1, 2 and −1
  - inputs:
      x: [[1]]
      h: [[2]]
      c: [[-1]]
      w_ih: [[2], [1], [0], [0]]
      w_hh: [[-1], [0], [0.5], [0]]
      b_ih: [0, 0, 1, 0]
      b_hh: [0, 0, 0, -1]
    outputs: {h_next: [[-0.0656272]], c_next: [[-0.249044789]]}
