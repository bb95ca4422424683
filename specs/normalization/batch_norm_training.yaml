op: batch_norm_training
extends: batch_norm.yaml
summary: Normalises each channel by the batch's own statistics, and moves the running ones towards them.
attributes:
  momentum: {default: 0.9, range: [0.0, 1.0]}  # the share that the old statistics keep, as in ONNX
  unbiased: {default: false, choices: [false, true]}  # for running_var alone; true in PyTorch
outputs: [y, running_mean, running_var]
require: ["x.size > x.shape[1] * unbiased"]
reference: |
  from opconform_specs._norms import by_channel, moments

  count = x.size // x.shape[1]
  batch_mean, centred, variance = moments(x, (0, *range(2, x.ndim)))
  y = centred * (by_channel(weight, x) / np.sqrt(variance + eps)) + by_channel(bias, x)
  batch_var = variance.reshape(-1) * (count / (count - unbiased))
  # A kernel may hold 1 - momentum, and so know the old statistics' share only to an absolute accuracy.
  return y, *(old + (new - old) * (1 - momentum) for old, new in ((mean, batch_mean.reshape(-1)), (var, batch_var)))
gradient:  # of y alone: the running statistics are state, and nothing flows back through them
  inputs: [x, weight, bias]
  reference: |
    from opconform_specs._norms import by_channel, moments

    g, axes = dy[0], (0, *range(2, x.ndim))
    _, centred, variance = moments(x, axes)
    deviation = np.sqrt(variance + eps)
    normal = centred / deviation
    dweight, dbias, count = np.sum(g * normal, axes), np.sum(g, axes), x.size // x.shape[1]
    dx = (g - by_channel(dbias, x) / count - normal * by_channel(dweight, x) / count) / deviation
    is_wild = ~np.isfinite(normal).all(axes) | ~np.isfinite(weight)
    return dx * by_channel(weight, x), dweight, open_where(is_wild, dbias)
examples:
  - inputs: {x: [[1], [3]], mean: [10], var: [5], weight: [4], bias: [1]}
    attributes: {eps: 3.0, momentum: 0.75}
    outputs: {y: [[-1], [3]], running_mean: [8], running_var: [4]}
  - inputs: {x: [[1], [3]], mean: [10], var: [6], weight: [4], bias: [1]}
    attributes: {eps: 3.0, momentum: 0.75, unbiased: true}
    outputs: {y: [[-1], [3]], running_mean: [8], running_var: [5]}
intended:
  gradient: Nothing flows back through the running statistics.
