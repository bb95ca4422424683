op: box_filter
summary: The mean of each run of samples, by a running sum.
dtypes: [float]
inputs:
  x: {shape: [n], range: [0, 1]}
attributes:
  size: {range: [1, n]}
require: [1 <= n <= 64]
reference: |
  running = np.cumsum(np.insert(x, 0, 0), dtype=np.float64)
  return (running[size:] - running[:-size]) / float(size)
gradient: [x]
