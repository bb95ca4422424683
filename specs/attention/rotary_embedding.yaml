op: rotary_embedding
summary: Rotates pairs of each head's features by the angles of their position, given as cosines and sines.
tags: [nn, attention]
dtypes: [float]
sizes:
  heads: [1, 8]
  pairs: [1, inf]
  unturned: [1, 4]
  positions: [1, 9]
inputs:
  x:  # (b, heads, length, features); or with num_heads, (b, length, heads · features)
    shape:
      - b
      - "(length,) if num_heads else (heads, length)"
      - (num_heads or 1) * 2 * (pairs + unturned * bool(rotary_embedding_dim))
  cos_cache: &cache
    shape: ["(b, length) if position_ids is None else positions", pairs]
    range: [-1, 1]
  sin_cache: *cache
  position_ids: {shape: [b, length], dtype: int64, range: [0, positions - 1], optional: true}
attributes:
  interleaved: {default: false, choices: [true, false, true]}  # pairs are neighbours, or half the features apart
  rotary_embedding_dim: {default: 0, choices: [2 * pairs]}  # how many features turn; 0 is all
  num_heads: {default: 0, choices: [heads, 0]}
reference: |
  cos, sin = (cache if position_ids is None else cache[position_ids] for cache in (cos_cache, sin_cache))
  cos, sin, half = cos[:, :, None], sin[:, :, None], cos.shape[-1]
  by_head = x.swapaxes(1, 2) if x.ndim == 4 else x.reshape(*x.shape[:2], num_heads, x.shape[2] // num_heads)
  turning, rest = by_head[..., : 2 * half], by_head[..., 2 * half :]
  real, imaginary = (turning[..., ::2], turning[..., 1::2]) if interleaved else (turning[..., :half], turning[..., half:])
  turned = np.stack([cos * real - sin * imaginary, sin * real + cos * imaginary], -1 if interleaved else -2)
  y = np.concatenate([turned.reshape(turning.shape), rest], -1)
  return y.swapaxes(1, 2) if x.ndim == 4 else y.reshape(x.shape)
gradient:
  inputs: [x, cos_cache, sin_cache]
  optional: [cos_cache, sin_cache]
in_place: [x]
examples:
  - inputs: {x: [[[[1, 2, 3, 4]]]], cos_cache: [[[0, 1]]], sin_cache: [[[1, 0]]]}
    outputs: [[[[[-3, 2, 1, 4]]]]]
  - inputs: {x: [[[1, 2, 3, 4]]], cos_cache: [[1], [0]], sin_cache: [[0], [1]], position_ids: [[1]]}
    attributes: {interleaved: true, rotary_embedding_dim: 2, num_heads: 1}
    outputs: [[[[-2, 1, 3, 4]]]]
invalid:
  - shapes: {x: [1, 1, 2, 4], cos_cache: [1, 2, 3], sin_cache: [1, 2, 3]}
    reason: the caches hold more angles than there are pairs
