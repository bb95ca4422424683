op: attention
summary: Scaled dot-product attention, with grouped heads, a boolean mask and a causal one.
tags: [nn, attention]
dtypes: [float]
sizes:
  kv_heads: [1, 4]
  per_kv: [1, 3]
  keys: [1, inf]
  d: [1, inf]
inputs:
  # Kernels scale and normalise at different points, so values stay clear of the ends of the range.
  q: {shape: [b, kv_heads * per_kv, queries, d], value: "np.clip(q, -1e15, 1e15)"}
  k: {shape: [b, kv_heads, keys, d], value: "np.clip(k, -1e15, 1e15)"}
  v: {shape: [b, kv_heads, keys, d], value: "np.clip(v, -1e15, 1e15)"}
  mask:
    shape: [[queries, keys], [b, 1, queries, keys], [b, kv_heads * per_kv, queries, keys], [b, 1, 1, keys]]
    dtype: bool
    optional: true
attributes:
  causal: {default: false, choices: [false, true]}
  scale: {default: null, range: [-1.0, 2.0]}
reference: |
  from opconform_specs._norms import untracked

  k, v = (np.repeat(part, q.shape[1] // part.shape[1], 1) for part in (k, v))
  scores = q @ k.mT * (q.shape[-1] ** -0.5 if scale is None else scale)
  sees = np.tri(*scores.shape[-2:], dtype=bool) if causal else True
  sees = sees if mask is None else mask & sees
  scores = scores if sees is True else scores + np.where(sees, 0, -inf)
  e = np.exp(scores - np.max(untracked(scores), -1, keepdims=True))
  y = e @ v / np.sum(e, -1, keepdims=True)
  # A kernel may skip what a query does not see, or weigh it by zero, which differ only for NaN.
  has_nan = np.isnan(k).any(-1) | np.isnan(v).any(-1)
  is_blind = ~np.broadcast_to(sees, scores.shape).any(-1, keepdims=True)
  return open_where(is_blind | (has_nan[:, :, None] & np.logical_not(sees)).any(-1, keepdims=True), y)
properties:
  # Huge scores have errors that leave the reference's result open, yet just there a finite mask leaks.
  - |
    # A query that sees one key gets that key's value, however low its score.
    if (mask is None and not causal) or not y.size:
        return True
    sees = np.tri(q.shape[2], k.shape[2], 0 if causal else k.shape[2], bool)[None, None]
    sees = sees if mask is None else mask & sees
    place = sees.argmax(-1, keepdims=True)
    key, first = (np.take_along_axis(np.repeat(part, q.shape[1] // v.shape[1], 1), place, 2) for part in (k, v))
    is_alone = (sees.sum(-1, keepdims=True) == 1) & all(np.isfinite(part).all() for part in (q, k, v))
    # A fused q·k·scale − max is a huge score's rounding error, whose exp leaves the range. That is no leak.
    score = abs(np.sum(q * key, -1, keepdims=True) * (q.shape[-1] ** -0.5 if scale is None else scale))
    is_lost = (score > 2.0 ** (57 if q.dtype == np.float64 else 28)) & (~np.isfinite(y) | (y == 0))
    return close(y, first / 3 * 3) | ~is_alone | is_lost  # with room to weigh it and normalise
gradient: [q, k, v]
examples:
  - inputs: {q: [[[[1], [1]]]], k: [[[[0], [1]]]], v: [[[[10], [20]]]]}
    attributes: {causal: true}
    outputs: [[[[[10], [17.31058579]]]]]
invalid:
  - shapes: {q: [1, 3, 2, 4], k: [1, 2, 2, 4], v: [1, 2, 2, 4]}
    reason: the heads of q are no multiple of those of k
