# What im2col and col2im share. The columns are (n, c · kernel[0] · kernel[1], windows), in row-major order.
tags: [nn, image]
dtypes: [float]
sizes:
  c: [1, inf]
  rows: [1, inf]
  columns: [1, inf]
attributes:
  kernel:
    one_of:
      - &small {range: [1, "3 if n * c * rows * columns < 2**14 else 1"], length: 2}
      - *small
      - {range: [1, "min(math.isqrt(2**17 // max(n * c * (rows + 8) * (columns + 8), 1)) + 1, 32)"], length: 2}
  stride: {default: [1, 1], range: [1, 3], length: 2}
  padding: {default: [0, 0], range: [0, 2], length: 2}
  dilation: {default: [1, 1], range: [1, 3], length: 2}
gradient: [x]
