op: channel_shuffle
extends: _moving.yaml
summary: Interleaves groups of channels, taking one from each group in turn.
sizes:
  per_group: [1, inf]
  spatial: [1, 3]
inputs:
  x: {shape: [n, groups * per_group, spatial...]}
attributes:
  groups: {range: [1, 5]}
reference: x.reshape(len(x), groups, x.shape[1] // groups, *x.shape[2:]).swapaxes(1, 2).reshape(x.shape)
examples:
  - inputs: {x: [[[1], [2], [3], [4], [5], [6]]]}
    attributes: {groups: 2}
    outputs: [[[[1], [4], [2], [5], [3], [6]]]]
invalid:
  - shapes: {x: [1, 3, 2]}
    attributes: {groups: 2}
    reason: the groups do not divide the channels
  - shapes: {x: [1, 3, 2]}
    attributes: {groups: 0}
    reason: there are no groups
