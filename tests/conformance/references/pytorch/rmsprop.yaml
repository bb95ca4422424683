op: rmsprop
dtypes: [float32]
inputs:
  p: {shape: [n], range: [-10, 10]}
  g: {shape: [n], range: [-10, 10]}
  square: {shape: [n], range: [0, 100]}
attributes:
  alpha: {default: 0.999, range: [0.9, 0.9999]}
outputs:
  new_p: {into: p}
  new_square: {into: square}
reference: {torch: "modeling.py:rmsprop"}
