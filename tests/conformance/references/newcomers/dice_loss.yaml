op: dice_loss
summary: One minus the overlap of each class with its labels.
dtypes: [float]
inputs:
  probs: {shape: [pixels, classes], range: [0, 1]}
  labels: {shape: [pixels], dtype: int64, range: [0, classes - 1]}
require: [pixels >= 1, 1 <= classes <= 12]
reference: by_file.py:dice_loss
gradient: [probs]
