op: nan_to_num
extends: _unary.yaml
summary: x with numbers in place of NaN and the infinities, which by default become the largest finite values.
tags: [elementwise]
attributes:
  nan: {default: 0.0, range: [-100.0, 100.0]}
  posinf: {default: null, range: [-100.0, 60000.0]}
  neginf: {default: null, range: [-60000.0, 100.0]}
reference: np.nan_to_num(x, nan=nan, posinf=posinf, neginf=neginf)
tolerance: exact
examples:
  - inputs: {x: [1.5, .nan, .inf, -.inf]}
    attributes: {posinf: 7.0, neginf: -9.0}
    outputs: [[1.5, 0, 7, -9]]
  - inputs: {x: [.inf, -.inf]}
    outputs: [[65504, -65504]]
    dtypes: [float16]
