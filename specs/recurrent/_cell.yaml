# One step of a recurrent layer. Each weight and bias holds its gates one after another.
tags: [nn, recurrent]
dtypes: [float]
sizes:
  features: [1, inf]
  hidden: [1, inf]
inputs:
  x: {shape: [n, features]}
  h: {shape: [n, hidden]}
invalid:
  - shapes: {x: [2, 3], h: [2, 2], w_ih: [5, 3]}
    reason: w_ih does not hold a row for each gate of each hidden unit
