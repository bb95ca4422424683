op: reverse_sequence
extends: ../shape/_moving.yaml
summary: Each sequence of a batch with its first `lengths` steps reversed. Batch and time are the first two axes.
tags: [indexing]
inputs:
  x: {shape: [rows, columns, rest...]}
  lengths: {shape: ['x.shape[batch_axis]'], dtype: int64, range: [0, 'x.shape[time_axis]']}
attributes:
  batch_axis: {default: 1, choices: [1, 0]}
  time_axis: {default: 0, value: 1 - batch_axis}
require:
  - batch_axis != time_axis
reference: |
  places = list(np.indices(x.shape[:2], sparse=True))
  step, length = places[time_axis], np.expand_dims(lengths, time_axis)
  places[time_axis] = np.where(step < length, length - 1 - step, step)
  return x[tuple(places)]
examples:
  - inputs: {x: [[1, 4], [2, 5], [3, 6]], lengths: [3, 2]}
    outputs: [[[3, 5], [2, 4], [1, 6]]]
invalid:
  - inputs: {x: [[1], [2]], lengths: [3]}
    reason: a length is more than the time axis holds
  - shapes: {x: [3, 2], lengths: [3]}
    reason: there is not one length for each sequence
