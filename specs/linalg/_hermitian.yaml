extends: _square.yaml
inputs:
  x: {shape: [batch..., m, m], matrix: hermitian}
