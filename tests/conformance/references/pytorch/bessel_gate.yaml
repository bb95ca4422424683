op: bessel_gate
dtypes: [float16, float32]
inputs:
  x: {range: [-8, 8]}
reference: {torch: "modeling.py:bessel_gate"}
tolerance:
  float16: {rtol: 2e-3, atol: 1e-4}
  float32: {rtol: 1e-5, atol: 1e-5}
gradient: [x]
