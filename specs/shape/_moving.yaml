# What the operators that only move one tensor's elements share.
tags: [array_api, shape]
dtypes: [bool, int, uint, float, complex]
inputs:
  x: {}
gradient: [x]
