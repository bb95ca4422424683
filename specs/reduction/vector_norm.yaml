op: vector_norm
extends: _nonempty.yaml
summary: The p-norm over some axes, with no needless overflow.
tags: [array_api, linear]
dtypes: [float, complex]
attributes:
  ord: {default: 2, choices: [2, 1, 0, 3, 1.5, 0.5, -1, -2, .inf, -.inf]}
reference: |
  from opconform_specs._norms import with_rounded_root

  x = np.abs(x) if x.dtype.kind == "c" else x
  if ord in (0, 1, inf, -inf):
      return np.linalg.vector_norm(x, axis=axis, keepdims=keepdims, ord=ord)
  # Scaled by the deciding element, so that no power leaves the range when the norm does not.
  scale = np.linalg.vector_norm(x, axis=axis, keepdims=True, ord=inf if ord > 0 else -inf)
  scale = np.where(np.isfinite(scale) & (scale > 0), scale, 1)
  y = with_rounded_root(np.linalg.vector_norm(x / scale, axis=axis, keepdims=True, ord=ord) * scale, ord)
  return y if keepdims else np.squeeze(y, axis)
examples:
  - inputs: {x: [3, -4]}
    outputs: [5]
  - inputs: {x: [1+2j, 2-4j]}
    outputs: [5]
invalid:
  - shapes: {x: [2, 3]}
    attributes: {axis: 2}
    reason: the axis is out of range
