op: kv_cache_update
summary: Writes each sequence's new key at its position.
dtypes: [float]
inputs:
  cache: {shape: [batch, length, d]}
  new: {shape: [batch, d]}
  positions: {shape: [batch], dtype: int64, range: [0, length - 1]}
outputs:
  updated: {into: cache}
require: [length >= 1, batch <= 32]
reference: |
  for b, position in enumerate(positions):
      cache[b, int(position)] = new[b]
  return cache
tolerance: exact
