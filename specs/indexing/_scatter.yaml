# Updates replace elements of x or are reduced into them. With no reduction, no index comes twice.
tags: [indexing]
dtypes: [int, uint, float]
inputs:
  x: {}
attributes:
  reduction: {default: none, choices: [add, mul, max, min]}
gradient: [x, updates]
