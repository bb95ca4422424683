op: embedding
summary: The rows of a table at some indices, which may repeat.
tags: [nn, indexing]
dtypes: [float]
sizes:
  rows: [1, inf]
inputs:
  table: {shape: [rows, width]}
  indices: {shape: [batch...], dtype: int64, range: [0, rows - 1]}
reference: table[indices]
gradient: [table]
examples:
  - inputs: {table: [[1, 2], [3, 4]], indices: [1, 1, 0]}
    outputs: [[[3, 4], [3, 4], [1, 2]]]
invalid:
  - inputs: {table: [[1, 2]], indices: [1]}
    reason: an index is out of range
