# What the losses of each element against its own target share.
tags: [nn, loss]
dtypes: [float]
inputs:
  x: {shape: [dims...]}
  target: {shape: [dims...]}
attributes:
  reduction: {default: mean, choices: [mean, sum, none]}
gradient: [x, target]
invalid:
  - shapes: {x: [2, 3], target: [2, 4]}
    reason: the shapes differ
  - shapes: {x: [3], target: [3]}
    attributes: {reduction: median}
    reason: there is no such reduction
