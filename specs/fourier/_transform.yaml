# What every Fourier transform shares.
tags: [array_api, fourier]
dtypes: [complex]
inputs:
  x: {}
gradient: [x]
