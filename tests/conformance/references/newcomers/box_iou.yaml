op: box_iou
summary: Intersection over union of every pair of boxes, given as a corner and a size.
dtypes: [float]
inputs:
  a: {shape: [n, 4], range: [1, 10]}
  b: {shape: [m, 4], range: [1, 10]}
reference: |
  a, b = (np.c_[box[:, :2], box[:, :2] + box[:, 2:]] for box in (a, b))
  area = lambda box: np.prod(box[:, 2:] - box[:, :2], axis=1)
  sides = np.fmin(a[:, None, 2:], b[:, 2:]) - np.fmax(a[:, None, :2], b[:, :2])
  sides[sides < 0] = 0
  overlap = sides.prod(axis=2)
  union = np.add.outer(area(a), area(b)) - overlap
  return np.divide(overlap, union, out=np.zeros_like(overlap), where=union > 0)
