# Where ONNX Runtime's CPU provider, or ONNX's shape inference, departs from the specs.
# Each proof needs only onnx, onnxruntime and NumPy, and a test runs it.
limits:
  # ONNX's function body adds a float32 constant, so it loads in no other dtype.
  mean_variance_normalization: {dtypes: [float32]}
  # Without VNNI, products of uint8 and int8 are added in pairs in 16 bits, where they saturate.
  matmul_integer: &unsaturated_matmul
    device: cpu
    require:
      - a.dtype != np.uint8 or b.dtype != np.int8 or int(a.max(initial=0)) * abs(b.astype(int)).max(initial=0) < 2**14
  qlinear_matmul: *unsaturated_matmul
  conv_integer: &unsaturated_conv
    device: cpu
    require:
      - |
        padding_peak = 0 if x_zero_point is None else abs(x_zero_point.astype(int)).max(initial=0)
        peak = abs(x.astype(int)).max(initial=padding_peak)
        return x.dtype == w.dtype or peak * abs(w.astype(int)).max(initial=0) < 2**14
  qlinear_conv: *unsaturated_conv
precision:
  # ONNX's function bodies hold the scores, and the loss of each row, in the dtype of the input.
  attention: [narrow_range]
  cross_entropy: [narrow_range]
known:
  # Lost precision and range
  - op: [elu, selu]
    dtype: float32
    check: reference
    kind: value
    when: (-0.5 < x) & (x < 0)
    severity: precision
    max_error: 5.0e-6
    category: last_digits
    reason: Elu and Selu compute exp(x) - 1, which cancels for small negative x.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1] x) => (y) { y = Elu(x) }""")
      feed = {"x": np.float32([-1e-8])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.expm1(-1e-8)
  - op: [sin, cos]
    dtype: float64
    check: reference
    kind: value
    when: x.size > 1 and (1 < abs(x)) & (abs(x) < 1e5)
    severity: precision
    max_error: 1.0e-14
    category: last_digits
    reason: The vector path of Sin and Cos on doubles has only absolute accuracy, so sin(pi) is 0.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (double[4] x) => (y) { y = Sin(x) }""")
      feed = {"x": np.full(4, np.pi)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 1.2246467991473532e-16
  - &unscaled_norm
    op: vector_norm
    dtype: [float32, float64]
    check: reference
    kind: value
    when: ord == 2 and (x.astype(np.longdouble) ** 2).sum(axis, keepdims=True) > np.finfo(x.dtype).max / 2
    severity: edge
    gives: inf
    category: extreme_input
    reason: ReduceL2 squares without scaling, so a norm that is in range comes out as 0 or infinity.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 18]>
          g (float[2] x) => (y) { y = ReduceL2(x) }""")
      feed = {"x": np.float32([3e-25, 4e-25])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 5e-25
  - <<: *unscaled_norm
    when: ord == 2 and x.size > 0 and (x.astype(np.longdouble) ** 2).mean(axis, keepdims=True) < np.finfo(x.dtype).tiny
    max_error: 1
    gives: []
  - op: logsumexp
    check: reference
    kind: value
    when: x.ndim > 1 and (x == -inf).any(axis, keepdims=True) & (x.astype(float).max(axis, keepdims=True, initial=-inf) < -80)
    severity: edge
    max_error: 0.1
    gives: inf
    category: bug
    reason: ReduceLogSumExp shifts by 0 when a slice starts with -inf, and so underflows.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 18]>
          g (float[1, 2] x, int64[1] axes) => (y) { y = ReduceLogSumExp(x, axes) }""")
      feed = {"x": np.float32([[-np.inf, -200]]), "axes": np.int64([1])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, -200
  - &celu
    op: celu
    dtype: [float16, bfloat16, float32]
    check: reference
    kind: value
    when: (x < 0) & (x > -abs(alpha))
    severity: precision
    max_error: 1.0e-5
    category: last_digits
    reason: Celu computes exp(x / alpha) - 1, which cancels for small negative x.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[1] x) => (y) { y = Celu(x) }""")
      feed = {"x": np.float32([-1e-8])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.expm1(-1e-8)
  - <<: *celu
    dtype: float64
    max_error: 2.0e-14
  - &shrink
    op: shrink
    dtype: float64
    check: reference
    kind: value
    when: abs(x) > lambd
    severity: precision
    max_error: 5.0e-6
    category: bug
    reason: Shrink on doubles rounds them to float32.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (double[1] x) => (y) { y = Shrink<lambd = 0.0>(x) }""")
      feed = {"x": np.float64([1e-60])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 1e-60
  - <<: *shrink
    when: (abs(x) > lambd) & (abs(x.astype(np.float32)) <= lambd)
    severity: wrong
    max_error: null
    gives: zero
  - <<: *shrink
    when: np.isfinite(x) & np.isinf(x.astype(np.float32))
    severity: edge
    max_error: null
    gives: inf
  - &unscaled_pool
    op: [lp_pool1d, lp_pool2d, lp_pool3d, global_lp_pool]
    check: reference
    kind: value
    when: |
      power, limits = abs(x.astype(np.longdouble)) ** p, np.finfo(np.float64 if x.itemsize == 8 else np.float32)
      return power.sum(tuple(range(2, x.ndim)), keepdims=True, where=np.isfinite(power)) > limits.max / 2
    severity: edge
    gives: inf
    category: extreme_input
    reason: LpPool and GlobalLpPool take powers without scaling, so a norm that is in range comes out as 0 or infinity.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 1, 2] x) => (y) { y = LpPool<kernel_shape = [2]>(x) }""")
      feed = {"x": np.float32([[[3e-25, 4e-25]]])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 5e-25
  - <<: *unscaled_pool
    when: |
      power, limits = abs(x.astype(np.longdouble)) ** p, np.finfo(np.float64 if x.itemsize == 8 else np.float32)
      return ((x != 0) & (power < limits.tiny)).any(tuple(range(2, x.ndim)), keepdims=True)
    severity: precision
    max_error: 1
    gives: []
  - &unscaled_normalization
    op: lp_normalization
    check: reference
    kind: value
    when: |
      power, limits = abs(x.astype(np.longdouble)) ** p, np.finfo(np.float64 if x.itemsize == 8 else np.float32)
      return power.sum(axis, keepdims=True) > limits.max / 2
    severity: edge
    gives: zero
    category: extreme_input
    reason: LpNormalization takes its norm without scaling, so a very short or long vector becomes zeros.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[2] x) => (y) { y = LpNormalization(x) }""")
      feed = {"x": np.float32([3e-25, 4e-25])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, [0.6, 0.8]
  - <<: *unscaled_normalization
    when: |
      power, limits = abs(x.astype(np.longdouble)) ** p, np.finfo(np.float64 if x.itemsize == 8 else np.float32)
      return x.size > 0 and power.mean(axis, keepdims=True) < limits.tiny
    max_error: 10
  - &no_epsilon
    op: mean_variance_normalization
    check: reference
    kind: value
    when: np.std(x.astype(float), axes, keepdims=True) < 0.02
    severity: precision
    max_error: 0.02
    category: bug
    reason: MeanVarianceNormalization leaves out ONNX's epsilon, so equal values give NaN.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[1, 1, 1, 2] x) => (y) { y = MeanVarianceNormalization(x) }""")
      feed = {"x": np.ones((1, 1, 1, 2), np.float32)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 0
  - <<: *no_epsilon
    when: np.std(x.astype(float), axes, keepdims=True) < 1e-7
    severity: wrong
    max_error: 1000
    gives: [nan, inf]
  # The result is too large by a factor of epsilon / std.
  - <<: *no_epsilon
    when: has_tiny(x) and np.std(x.astype(float), axes, keepdims=True) < 1e-11
    severity: edge
    max_error: .inf
  - &dft_error
    op: [fft, ifft, rfft]
    check: reference
    kind: value
    when: int(n or x.shape[axis]).bit_count() > 1
    severity: precision
    worst: 1000
    category: bug
    reason: DFT's error grows in proportion to a length that is no power of two.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (float[1, N, 1] x) => (y) { y = DFT(x) }""")
      feed = {"x": np.eye(100000, 1, -50000, np.float32)[None]}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y[0, :, 0], (-1) ** np.arange(100000)
  - <<: *dft_error
    when: (length := int(n or x.shape[axis])) > 1000 and length.bit_count() > 1
    severity: wrong
    worst: 30000
  - <<: *dft_error
    when: (length := int(n or x.shape[axis])) > 30000 and length.bit_count() > 1
    severity: wrong
    worst: 200000
  - &inverse_scale
    op: ifft
    dtype: complex128
    check: reference
    kind: value
    when: int(n or x.shape[axis]).bit_count() > 1
    severity: precision
    max_error: 3.0e-7
    category: bug
    reason: DFT's inverse on doubles rounds 1/n to float32.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (double[1, 3, 2] x) => (y) { y = DFT<inverse = 1>(x) }""")
      feed = {"x": np.float64([[[3, 0], [0, 0], [0, 0]]])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y[0, 0, 0], 1
  - <<: *inverse_scale
    op: irfft
    when: int(n or 2 * x.shape[axis] - 2).bit_count() > 1
  - &real_dft_error
    op: irfft
    check: reference
    kind: value
    when: int(n or 2 * x.shape[axis] - 2).bit_count() > 1
    severity: precision
    worst: 1000
    category: bug
    reason: The error of DFT's real inverse grows in proportion to a length that is no power of two.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (float[1, N, 2] x) => (y) { y = DFT<inverse = 1, onesided = 1>(x) }""")
      feed = {"x": np.eye(50001, 2, -50000, np.float32)[None] * 100000}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y[0, :, 0], (-1) ** np.arange(100000)
  - <<: *real_dft_error
    when: (length := int(n or 2 * x.shape[axis] - 2)) > 1000 and length.bit_count() > 1
    severity: wrong
    worst: 30000
  - <<: *real_dft_error
    when: (length := int(n or 2 * x.shape[axis] - 2)) > 30000 and length.bit_count() > 1
    severity: wrong
    worst: 200000
  - &wrong_pixel
    op: resize
    check: reference
    kind: value
    when: |
      # Select the output pixels whose coordinate is within rounding of an integer or a tie.
      mask = np.zeros((), bool)
      for old, new in zip(x.shape[x.ndim - len(sizes) :], sizes) if mode == "nearest" else ():
          pixel = np.arange(new)
          coordinates = {"asymmetric": pixel * old / new, "align_corners": pixel * (old - 1) / max(new - 1, 1)}
          doubled = 2 * coordinates.get(coordinate_transformation_mode, (pixel + 0.5) * old / new - 0.5)
          is_rounded = float(np.float32(new / old)) * old != new
          mask = mask[..., None] | (is_rounded & (abs(doubled - doubled.round()) < old * 2.0**-20))
      return mask
    severity: wrong
    max_error: 10000
    category: bug
    reason: Resize divides by a rounded scale, and so takes the wrong pixel where a coordinate is whole or a tie.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 19]>
          g (float[14] x) => (y) { n = Constant<value_ints = [2]>()
              y = Resize<coordinate_transformation_mode = "asymmetric", nearest_mode = "floor">(x, , , n) }""")
      feed = {"x": np.arange(14, dtype=np.float32)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, [0, 7]
  # The adjacent pixel may hold any value.
  - <<: *wrong_pixel
    severity: edge
    max_error: .inf
  - op: tanh
    dtype: float32
    check: reference
    kind: value
    when: (x != 0) & (abs(x) < 3e-36)
    severity: edge
    worst: 100
    category: last_digits
    reason: Tanh of a tiny normal number passes through a subnormal, and loses some 25 ULP.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[1] x) => (y) { y = Tanh(x) }""")
      feed = {"x": np.float32([4.8e-38])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, feed["x"]
  - op: [gru_cell, lstm_cell]
    dtype: float32
    check: reference
    kind: value
    when: any(t is not None and np.any((t != 0) & (abs(t) < 2e-18)) for t in (x, h, w_ih, w_hh, b_ih, b_hh))
    severity: precision
    worst: 200
    category: last_digits
    reason: The tanh in GRU and LSTM loses some 25 ULP on tiny normal numbers.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 1, 1] x, float[1, 3, 1] w) => (y) { y = GRU<hidden_size = 1>(x, w, w) }""")
      feed = {"x": np.float32([[[2.5e-38]]]), "w": np.ones((1, 3, 1), np.float32)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, feed["x"] / 2
  - &running_sum
    op: lrn
    check: reference
    kind: value
    when: x.shape[1] > size // 2 + 1 and ~(alpha / size * abs(x.astype(float)).max(1, keepdims=True) ** 2 < bias)
    severity: precision
    max_error: 0.02
    category: bug
    reason: LRN keeps a running sum of squares, so a large channel spoils those beyond its window.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[1, 4, 1, 1] x) => (y) { y = LRN<size = 3, alpha = 3.0, beta = 1.0>(x) }""")
      feed = {"x": np.float32([1e5, 0, 0, 1]).reshape(1, 4, 1, 1)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y[0, 3], 0.5
  - <<: *running_sum
    when: x.shape[1] > size // 2 + 1 and ~(alpha / size * abs(x.astype(float)).max(1, keepdims=True) ** 2 < 1e4 * bias)
    severity: wrong
    max_error: 1000
    gives: [nan, inf]
  - op: dropout
    dtype: float64
    check: reference
    kind: value
    when: training_mode and float(np.float32(1 - ratio)) != 1 - ratio
    severity: precision
    max_error: 3.0e-6
    category: last_digits
    reason: Dropout on doubles rounds its ratio to float32.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (double[99] x, double r, bool t) => (y) { y = Dropout<seed = 0>(x, r, t) }""")
      feed = {"x": np.ones(99), "r": np.array(0.1), "t": np.array(True)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y.max(), 1 / 0.9
  - &term_count
    op: irfft
    check: reference
    kind: value
    when: bool(n) and x.shape[axis] > n // 2 + 1
    severity: wrong
    max_error: 10000
    category: bug
    reason: DFT's real inverse is wrong unless it is given just the terms that its length takes.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (float[1, 4, 2] x, int64 n) => (y) { y = DFT<inverse = 1, onesided = 1>(x, n) }""")
      feed = {"x": np.float32([[[0, 0], [0, 0], [1, 0], [0, 0]]]), "n": np.array(2)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 0
  # The terms that it should ignore may hold any value.
  - <<: *term_count
    severity: edge
    max_error: .inf
  - <<: *term_count
    when: bool(n) and n % 2 == 0 and 1 < x.shape[axis] <= n // 2
    max_error: 10
  - op: attention
    dtype: float16
    check: reference
    kind: value
    code: property
    when: |
      reach = abs(q.astype(float)).sum(-1).max(initial=0) * abs(k.astype(float)).max(initial=0)
      return not reach * (scale or q.shape[-1] ** -0.5) < 65504
    severity: wrong
    category: definition
    reason: Attention holds its float16 scores in float16, where they overflow.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 24]>
          g (float16[1, 1, 1, 1] x) => (y) { y = Attention<is_causal = 1>(x, x, x) }""")
      feed = {"x": np.float16([[[[300]]]])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 300
  - op: quantize_linear
    dtype: float8_e4m3fn
    check: reference
    kind: value
    when: |
      scales = scale.reshape(-1, *[1] * len(x.shape[axis:][1:])) if scale.ndim == 1 else scale
      scales = np.take(scale, np.arange(x.shape[axis]) // block_size, axis) if block_size else scales
      sizes = abs(x.astype(float) / scales)
      return not saturate and (sizes > 460) & (sizes < 512)
    severity: edge
    gives: finite
    category: bug
    reason: Without saturation, a conversion to float8_e4m3fn still gives 448 for some values that overflow it.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (float[1] x, float s) => (y) { q = QuantizeLinear<saturate = 0, output_dtype = 17>(x, s) y = Cast<to = 1>(q) }""")
      feed = {"x": np.float32([486]), "s": np.ones((), np.float32)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan
  - op: quantize_linear
    dtype: float8_e5m2
    check: reference
    kind: value
    when: |
      scales = scale.reshape(-1, *[1] * len(x.shape[axis:][1:])) if scale.ndim == 1 else scale
      scales = np.take(scale, np.arange(x.shape[axis]) // block_size, axis) if block_size else scales
      sizes = abs(x.astype(float) / scales)
      return not saturate and (sizes > 61000) & (sizes <= 65536)
    severity: edge
    gives: nan
    category: bug
    reason: Without saturation, a conversion to float8_e5m2 gives NaN, and not infinity, for a value that rounds up past the largest.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (float[1] x, float s) => (y) { q = QuantizeLinear<saturate = 0, output_dtype = 19>(x, s) y = Cast<to = 1>(q) }""")
      feed = {"x": np.float32([64000]), "s": np.ones((), np.float32)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.inf

  # Unwritten outputs
  - op: [matmul_integer, qlinear_matmul]
    check: reference
    kind: value
    when: a.shape[-1] == 0
    severity: edge
    max_error: .inf
    category: bug
    reason: MatMulInteger and QLinearMatMul leave their output unwritten when the inner size is zero.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (uint8[4, K] a, uint8[K, 4] b) => (y) { y = MatMulInteger(a, b) }""")
      session = onnxruntime.InferenceSession(model.SerializeToString())
      for k in (1, 0):  # the second call gets the memory of the first
          y = session.run(None, {"a": np.ones((4, k), np.uint8), "b": np.ones((k, 4), np.uint8)})[0].copy()
      got, right = y, 0

  # Integers that pass through a double
  - &einsum_in_double
    op: einsum
    dtype: int64
    check: reference
    kind: value
    when: prod(abs(operand.astype(float)).sum() for operand in operands) >= 2**53
    severity: wrong
    max_error: 1.0e-7
    category: extreme_input
    reason: Einsum on int64 sums over an axis in a double.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (int64[2] x) => (y) { y = Einsum<equation = "i->">(x) }""")
      feed = {"x": np.int64([2**62 + 1, -(2**62)])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 1
  # The elements whose terms cancel.
  - <<: *einsum_in_double
    when: |
      if prod(abs(operand.astype(float)).sum() for operand in operands) < 2**53:
          return False
      total, magnitude = (np.einsum(equation, *(f(each.astype(float)) for each in operands), optimize=True) for f in (np.positive, np.abs))
      return (magnitude >= 2**53) & (abs(total) < magnitude / 1000)
    max_error: 1.0e+6
  - &pow_in_double
    op: pow
    dtype: int64
    check: reference
    kind: value
    when: abs(x1.astype(float)) ** x2 >= 2**53
    severity: wrong
    max_error: 1.0e-13
    category: bug
    reason: Pow on int64 rounds its result to a double.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 15]>
          g (int64[1] x, int64[1] n) => (y) { y = Pow(x, n) }""")
      feed = {"x": np.int64([3]), "n": np.int64([39])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 3**39
  - <<: *pow_in_double
    when: abs(x1.astype(float)) ** x2 == 2**63
    severity: edge
    max_error: 2.5
  - &sum_in_double
    op: sum
    dtype: int64
    check: reference
    kind: value
    when: abs(x.astype(float)).sum(axis, keepdims=True) >= 2**53
    severity: edge
    max_error: 1.0e-7
    category: extreme_input
    reason: ReduceSum on int64 accumulates in a double.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (int64[2] x) => (y) { y = ReduceSum(x) }""")
      feed = {"x": np.int64([2**62 + 1, -(2**62)])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 1
  # The elements whose terms cancel.
  - <<: *sum_in_double
    when: |
      total, magnitude = (each.sum(axis, keepdims=True) for each in (x.astype(float), abs(x.astype(float))))
      return (magnitude >= 2**53) & (abs(total) < magnitude / 1000)
    max_error: 1.0e+6
  - op: prod
    dtype: int64
    check: reference
    kind: value
    when: abs(x.astype(float)).prod(axis, keepdims=True) >= 2**53
    severity: wrong
    max_error: 1.0e-13
    category: bug
    reason: ReduceProd on int64 accumulates in a double.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 18]>
          g (int64[2] x) => (y) { y = ReduceProd(x) }""")
      feed = {"x": np.int64([2**53 + 1, 1])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 2**53 + 1
  - op: reduce_l1
    dtype: int64
    check: reference
    kind: value
    when: abs(x.astype(float)).sum(axis, keepdims=True) >= 2**53
    severity: edge
    max_error: 1.0e-10
    category: extreme_input
    reason: ReduceL1 on int64 accumulates in a double.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 18]>
          g (int64[1] x) => (y) { y = ReduceL1(x) }""")
      feed = {"x": np.int64([2**53 + 1])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, 2**53 + 1
  - op: reduce_sum_square
    dtype: int64
    check: reference
    kind: value
    when: (x.astype(float) ** 2).sum(axis, keepdims=True) >= 2**53
    severity: wrong
    max_error: 1.0e-10
    category: bug
    reason: ReduceSumSquare on int64 accumulates in a double.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 18]>
          g (int64[1] x) => (y) { y = ReduceSumSquare(x) }""")
      feed = {"x": np.int64([2**30 + 1])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, (2**30 + 1) ** 2

  # NaN, infinities and signed zeros
  - op: [max, min]
    dtype: float
    check: reference
    kind: value
    when: np.isnan(x).any(axis, keepdims=True)
    severity: edge
    gives: [finite, inf]
    category: bug
    reason: ReduceMax and ReduceMin drop a NaN, depending on where it stands.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (float[2] x) => (y) { y = ReduceMax(x) }""")
      feed = {"x": np.float32([0, np.nan])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan
  - op: [max_pool1d, max_pool2d, max_pool3d, global_max_pool]
    dtype: float
    check: reference
    kind: value
    when: np.isnan(x).any(tuple(range(2, x.ndim)), keepdims=True)
    severity: edge
    gives: [finite, inf]
    category: extreme_input
    reason: MaxPool and GlobalMaxPool drop NaN.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (double[1, 1, 2, 2] x) => (y) { y = MaxPool<kernel_shape = [2, 2]>(x) }""")
      feed = {"x": np.float64([[[[1, np.nan], [2, 3]]]])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan
  - op: [max_pool1d, max_pool2d, max_pool3d, global_max_pool]
    dtype: float
    check: reference
    kind: value
    when: (x == -inf).any(tuple(range(2, x.ndim)), keepdims=True)
    severity: edge
    gives: finite
    category: extreme_input
    reason: MaxPool and GlobalMaxPool of a window of -inf give the lowest finite value.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 1, 1, 2] x) => (y) { y = MaxPool<kernel_shape = [1, 2]>(x) }""")
      feed = {"x": np.full((1, 1, 1, 2), -np.inf, np.float32)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, -np.inf
  - op: logsumexp
    check: reference
    kind: value
    when: np.isnan(x).any(axis, keepdims=True) & (x == inf).any(axis, keepdims=True)
    severity: edge
    gives: inf
    category: extreme_input
    reason: ReduceLogSumExp drops a NaN in a slice that also holds infinity.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 18]>
          g (float[3] x) => (y) { y = ReduceLogSumExp(x) }""")
      feed = {"x": np.float32([0, np.nan, np.inf])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan
  - op: resize
    check: reference
    kind: value
    when: mode != "nearest" and x.ndim == 3 and not np.isfinite(x).all()
    severity: edge
    gives: nan
    category: bug
    reason: Resize of a tensor of three axes spreads a NaN to the other channels.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 19]>
          g (float[1, 2, 2] x) => (y) { n = Constant<value_ints = [1, 2, 3]>() y = Resize<mode = "linear">(x, , , n) }""")
      feed = {"x": np.float32([[[1, 1], [np.nan, np.nan]]])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y[0, 0], 1
  - op: clip
    dtype: float
    check: reference
    kind: value
    when: any(bound is not None and np.isnan(bound).any() for bound in (min, max))
    severity: edge
    gives: [finite, inf]
    category: extreme_input
    reason: Clip ignores a bound that is NaN, which Min and Max propagate.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[1] x, float low) => (y) { y = Clip(x, low) }""")
      feed = {"x": np.float32([0]), "low": np.array(np.nan, np.float32)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan
  - op: [unique_values, unique_counts, unique_inverse, unique_all]
    dtype: float
    check: reference
    kind: value
    code: shape
    when: x.size > 1 and np.any(np.isnan(x))
    severity: edge
    category: bug
    reason: Unique takes NaN for equal to every value, and so loses values.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 11]>
          g (float[3] x) => (y) { y = Unique(x) }""")
      feed = {"x": np.float32([np.nan, 1, 2])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y.size, 3
  - op: where
    dtype: float
    check: reference
    kind: value
    when: np.signbit(np.where(condition, x1, x2)) & (np.where(condition, x1, x2) == 0)
    severity: edge
    gives: zero
    category: bug
    reason: Where turns a chosen -0 into +0.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 16]>
          g (bool[1] c, float[1] a, float[1] b) => (y) { y = Where(c, a, b) }""")
      feed = {"c": np.array([True]), "a": np.float32([-0.0]), "b": np.float32([1])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, -0.0
  - op: log_softmax
    dtype: float64
    check: reference
    kind: value
    when: ~np.isfinite(x).all(axis, keepdims=True)
    severity: edge
    gives: [finite, inf]
    category: bug
    reason: LogSoftmax on doubles replaces a sum that is NaN by 1e-20, and so gives finite values beside a NaN.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (double[2] x) => (y) { y = LogSoftmax(x) }""")
      feed = {"x": np.float64([0, np.nan])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan
  - op: cross_entropy
    dtype: float64
    check: reference
    kind: value
    when: np.any(np.isnan(logits))
    severity: edge
    gives: [finite, inf]
    category: bug
    reason: SoftmaxCrossEntropyLoss on doubles gives a finite, negative loss for scores that hold a NaN.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (double[1, 2] x, int64[1] label) => (y) { y = SoftmaxCrossEntropyLoss(x, label) }""")
      feed = {"x": np.float64([[0, np.nan]]), "label": np.int64([0])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan
  - op: [scatter_elements, scatter_nd]
    dtype: float
    check: reference
    kind: value
    when: reduction in ("max", "min") and (np.isnan(x).any() or np.isnan(updates).any())
    severity: edge
    gives: [finite, inf]
    category: extreme_input
    reason: The max and min reductions of ScatterElements and ScatterND drop NaN.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 18]>
          g (float[1] x, int64[1] at, float[1] u) => (y) { y = ScatterElements<reduction = "max">(x, at, u) }""")
      feed = {"x": np.float32([np.nan]), "at": np.int64([0]), "u": np.float32([0])}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan
  - op: gru_cell
    check: reference
    kind: value
    when: (b_ih is not None or b_hh is not None) and any(t is not None and not np.isfinite(t).all() for t in (x, h, w_ih, w_hh, b_ih, b_hh))
    severity: edge
    gives: [finite, inf]
    category: extreme_input
    reason: GRU turns a NaN into a finite number when it has a bias.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 1, 1] x, float[1, 3, 1] w, float[1, 6] b) => (y) { y = GRU<hidden_size = 1>(x, w, w, b) }""")
      feed = {"x": np.float32([[[np.nan]]]), "w": np.ones((1, 3, 1), np.float32), "b": np.zeros((1, 6), np.float32)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan
  - op: lstm_cell
    check: reference
    kind: value
    when: (b_ih is not None or b_hh is not None) and any(t is not None and not np.isfinite(t).all() for t in (x, h, c, w_ih, w_hh, b_ih, b_hh))
    severity: edge
    gives: [finite, inf]
    category: extreme_input
    reason: LSTM turns a NaN into a finite number when it has a bias.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 1, 1] x, float[1, 4, 1] w, float[1, 8] b) => (y) { y = LSTM<hidden_size = 1>(x, w, w, b) }""")
      feed = {"x": np.float32([[[np.nan]]]), "w": np.ones((1, 4, 1), np.float32), "b": np.zeros((1, 8), np.float32)}
      [y] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
      got, right = y, np.nan

  # Valid calls that are refused
  - op: [all, any]
    dtype: bool
    check: reference
    kind: exception
    when: x.size == 0
    severity: edge
    category: bug
    reason: ReduceMin and ReduceMax refuse an empty set of booleans, for which ONNX defines a result.
    proof: |
      # raises: not defined for empty set
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (bool[0] x) => (y) { y = ReduceMax(x) }""")
      feed = {"x": np.zeros(0, bool)}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: cross_entropy
    check: reference
    kind: exception
    when: logits.size == 0
    severity: edge
    category: bug
    reason: SoftmaxCrossEntropyLoss fails in a Reshape on an empty batch.
    proof: |
      # raises: cannot be reshaped
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[N, 1] x, int64[N] label) => (y) { y = SoftmaxCrossEntropyLoss<reduction = "sum">(x, label) }""")
      feed = {"x": np.zeros((0, 1), np.float32), "label": np.int64([])}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: group_norm
    check: reference
    kind: exception
    when: x.size == 0
    severity: edge
    category: bug
    reason: GroupNormalization fails in a Reshape on an empty batch.
    proof: |
      # raises: cannot be reshaped
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (float[N, 1, 1] x, float[1] w) => (y) { y = GroupNormalization<num_groups = 1>(x, w, w) }""")
      feed = {"x": np.zeros((0, 1, 1), np.float32), "w": np.float32([1])}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: [quantize_linear, dequantize_linear]
    check: reference
    kind: exception
    when: block_size > 0 and scale.shape == (1,)
    severity: wrong
    category: bug
    reason: QuantizeLinear and DequantizeLinear refuse a vector that is a single block.
    proof: |
      # raises: block_size must be 0
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (int8[2] x, float[1] scale) => (y) { y = DequantizeLinear<axis = 0, block_size = 2>(x, scale) }""")
      feed = {"x": np.int8([1, 2]), "scale": np.float32([2])}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: pad
    check: reference
    kind: exception
    when: mode == "reflect" and any(p >= x.shape[a] for p, a in zip(pads, 2 * tuple(axes or range(x.ndim))) if p)
    severity: wrong
    category: bug
    reason: Pad refuses to reflect by as much as the size of the axis, which an example of ONNX does.
    proof: |
      # raises: exceeds maximum allowed
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (float[2] x, int64[2] pads) => (y) { y = Pad<mode = "reflect">(x, pads) }""")
      feed = {"x": np.float32([1, 2]), "pads": np.int64([2, 0])}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: pad
    check: reference
    kind: exception
    when: mode == "wrap" and x.size == 0
    severity: edge
    category: extreme_input
    reason: Pad in the mode wrap fails on an empty tensor.
    proof: |
      # raises: Unexpected mode
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (float[0] x, int64[2] pads) => (y) { y = Pad<mode = "wrap">(x, pads) }""")
      feed = {"x": np.float32([]), "pads": np.int64([0, 0])}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: attention
    check: reference
    kind: exception
    when: mask is not None and mask.shape[-2] != q.shape[2]
    severity: wrong
    category: bug
    reason: Attention refuses a mask that broadcasts over the queries.
    proof: |
      # raises: inconsistent q_sequence_length
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 24]>
          g (float[1, 1, 2, 1] x, bool[1, 2] mask) => (y) { y = Attention(x, x, x, mask) }""")
      feed = {"x": np.ones((1, 1, 2, 1), np.float32), "mask": np.ones((1, 2), bool)}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: attention
    check: reference
    kind: exception
    when: q.size == 0
    severity: edge
    category: extreme_input
    reason: Attention refuses an empty batch, and an empty sequence of queries.
    proof: |
      # raises: Batch size must be greater than 0
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 24]>
          g (float[0, 1, 1, 1] x) => (y) { y = Attention(x, x, x) }""")
      feed = {"x": np.zeros((0, 1, 1, 1), np.float32)}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: einsum
    check: reference
    kind: exception
    when: |
      "->" not in equation and equation != equation.lower()
    severity: wrong
    category: bug
    reason: Einsum refuses capital letters in an equation with no arrow.
    proof: |
      # raises: subscript labels
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[1, 1] x) => (y) { y = Einsum<equation = "ij,jK">(x, x) }""")
      feed = {"x": np.float32([[3]])}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: [fft, ifft, rfft, irfft]
    check: reference
    kind: exception
    when: x.shape[axis] == 0 and bool(n)
    severity: edge
    category: extreme_input
    reason: DFT refuses to pad an empty signal with zeros.
    proof: |
      # raises: signal dimension must be greater than zero
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (float[1, 0, 1] x, int64 n) => (y) { y = DFT(x, n) }""")
      feed = {"x": np.zeros((1, 0, 1), np.float32), "n": np.array(2)}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: affine_grid
    dtype: float16
    check: reference
    kind: exception
    when: theta.shape[:2] == (1, 2)
    severity: wrong
    category: bug
    reason: AffineGrid on float16 fails in a Split for a batch of one image.
    proof: |
      # raises: not in valid range
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (float16[1, 2, 3] theta, int64[4] size) => (y) { y = AffineGrid(theta, size) }""")
      feed = {"theta": np.ones((1, 2, 3), np.float16), "size": np.int64([1, 1, 2, 2])}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: matmul
    dtype: [uint32, uint64]
    check: reference
    kind: exception
    when: x1.shape[-1] == 0
    severity: edge
    category: bug
    reason: MatMul on unsigned integers fails when the inner size is zero.
    proof: |
      # raises: Tensor type mismatch
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (uint32[1, 0] a, uint32[0, 1] b) => (y) { y = MatMul(a, b) }""")
      feed = {"a": np.ones((1, 0), np.uint32), "b": np.ones((0, 1), np.uint32)}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)

  # Crashes
  - op: gru_cell
    check: reference
    kind: crash
    when: len(x) == 0
    severity: crash
    category: bug
    reason: GRU aborts the process on an empty batch.
    proof: |
      # crashes
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 0, 1] x, float[1, 3, 1] w) => (y) { y = GRU<hidden_size = 1>(x, w, w) }""")
      feed = {"x": np.zeros((1, 0, 1), np.float32), "w": np.ones((1, 3, 1), np.float32)}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: lstm_cell
    check: reference
    kind: crash
    when: len(x) == 0
    severity: crash
    category: bug
    reason: LSTM aborts the process on an empty batch.
    proof: |
      # crashes
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 0, 1] x, float[1, 4, 1] w) => (y) { y = LSTM<hidden_size = 1>(x, w, w) }""")
      feed = {"x": np.zeros((1, 0, 1), np.float32), "w": np.ones((1, 4, 1), np.float32)}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: qlinear_matmul
    check: reference
    kind: crash
    when: a.shape[-1] == 0 and b_scale.ndim > 2
    severity: crash
    category: bug
    reason: QLinearMatMul divides by an inner size of zero when each matrix of a batch has its own scales.
    proof: |
      # crashes
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (uint8[1, 1, 0] a, uint8[1, 0, 1] b, float s, uint8 z, float[1, 1, 1] bs, uint8[1, 1, 1] bz) => (y)
          { y = QLinearMatMul(a, s, z, b, bs, bz, s, z) }""")
      feed = {"a": np.ones((1, 1, 0), np.uint8), "b": np.ones((1, 0, 1), np.uint8), "s": np.ones((), np.float32)}
      feed |= {"z": np.ones((), np.uint8), "bs": np.ones((1, 1, 1), np.float32), "bz": np.ones((1, 1, 1), np.uint8)}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)
  - op: einsum
    check: reference
    kind: crash
    when: any(operand.size == 0 for operand in operands)
    severity: crash
    category: bug
    reason: Einsum divides by zero when it transposes an empty tensor or takes its diagonal.
    proof: |
      # crashes
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[0, 2, 0] x) => (y) { y = Einsum<equation = "iji->ij">(x) }""")
      feed = {"x": np.zeros((0, 2, 0), np.float32)}
      onnxruntime.InferenceSession(model.SerializeToString()).run(None, feed)

  # Shape inference
  - op: attention
    check: inference
    kind: value
    code: accepted_invalid
    when: q.shape[1] % k.shape[1] != 0
    severity: validation
    category: extreme_input
    reason: Attention's shape inference accepts query heads that are no multiple of the key heads.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 24]>
          g (float[1, 3, 2, 4] q, float[1, 2, 2, 4] k) => (y) { y = Attention(q, k, k) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: [conv1d, conv2d, conv3d]
    check: inference
    kind: value
    code: accepted_invalid
    when: x.shape[1] != w.shape[1] * groups or len(w) % groups != 0
    severity: validation
    category: extreme_input
    reason: Conv's shape inference accepts filters that do not fit the channels or the groups.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 3, 4, 4] x, float[2, 2, 1, 1] w) => (y) { y = Conv(x, w) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: [cumulative_sum, cumulative_prod]
    check: inference
    kind: value
    code: accepted_invalid
    when: not -x.ndim <= axis < x.ndim
    severity: validation
    category: extreme_input
    reason: The shape inference of CumSum and CumProd accepts a constant axis that is out of range.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 14]>
          g (float[2, 3] x) => (y) { axis = Constant<value_int = 2>() y = CumSum(x, axis) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: fc
    check: inference
    kind: value
    code: accepted_invalid
    when: len(b) != len(w)
    severity: validation
    category: extreme_input
    reason: Gemm's shape inference accepts a bias with the wrong number of elements.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[2, 3] a, float[3, 4] b, float[3] c) => (y) { y = Gemm(a, b, c) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: split
    check: inference
    kind: value
    code: accepted_invalid
    when: min(sizes) < 0
    severity: validation
    category: bug
    reason: Split's shape inference accepts a negative size, and infers a negative dimension.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 18]>
          g (float[5] x) => (y) { sizes = Constant<value_ints = [6, -1]>() y, z = Split(x, sizes) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: [conv_integer, qlinear_conv]
    check: inference
    kind: value
    code: accepted_invalid
    when: x.shape[1] != w.shape[1] * groups
    severity: validation
    category: extreme_input
    reason: The shape inference of ConvInteger and QLinearConv accepts a filter with the wrong number of channels.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (uint8[1, 3, 4, 4] x, uint8[2, 2, 1, 1] w) => (y) { y = ConvInteger(x, w) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: [quantize_linear, dequantize_linear]
    check: inference
    kind: value
    code: accepted_invalid
    when: not block_size and scale.ndim == 1 and len(scale) != x.shape[axis]
    severity: validation
    category: extreme_input
    reason: The shape inference of QuantizeLinear and DequantizeLinear accepts the wrong number of scales.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (int8[2, 3] x, float[2] scale) => (y) { y = DequantizeLinear(x, scale) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: reverse_sequence
    check: inference
    kind: value
    code: accepted_invalid
    when: len(lengths) != x.shape[batch_axis]
    severity: validation
    category: extreme_input
    reason: ReverseSequence's shape inference accepts the wrong number of lengths.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[3, 2] x, int64[3] lengths) => (y) { y = ReverseSequence(x, lengths) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: [conv_transpose1d, conv_transpose2d, conv_transpose3d]
    check: inference
    kind: value
    code: accepted_invalid
    when: x.shape[1] != len(w)
    severity: validation
    category: extreme_input
    reason: ConvTranspose's shape inference accepts a filter with the wrong number of channels.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 3, 4] x, float[2, 2, 1] w) => (y) { y = ConvTranspose(x, w) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: gemm
    check: inference
    kind: value
    code: accepted_invalid
    when: c is not None and any(size not in (1, end) for size, end in zip(c.shape[::-1], (b.shape[1 - trans_b], a.shape[+trans_a])))
    severity: validation
    category: extreme_input
    reason: Gemm's shape inference accepts a C that does not broadcast to the result.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[2, 3] a, float[3, 4] b, float[3] c) => (y) { y = Gemm(a, b, c) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: affine_grid
    check: inference
    kind: value
    code: accepted_invalid
    when: theta.shape[2] != len(size) - 1
    severity: validation
    category: extreme_input
    reason: AffineGrid's shape inference accepts a matrix with no column for the shift.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (float[1, 2, 2] theta) => (y) { size = Constant<value_ints = [1, 1, 2, 2]>() y = AffineGrid(theta, size) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: col2im
    check: inference
    kind: value
    code: accepted_invalid
    when: |
      axes = zip(image_shape, kernel, stride, padding, dilation)
      return x.shape[2] != prod((size + 2 * p - gap * (k - 1) - 1) // step + 1 for size, k, step, p, gap in axes)
    severity: validation
    category: extreme_input
    reason: Col2Im's shape inference accepts more columns than there are windows.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 18]>
          g (float[1, 2, 3] x) => (y) { image = Constant<value_ints = [1, 3]>() block = Constant<value_ints = [1, 2]>()
              y = Col2Im(x, image, block) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: dropout
    check: inference
    kind: value
    code: accepted_invalid
    when: not 0 <= ratio < 1
    severity: validation
    category: extreme_input
    reason: Dropout's shape inference accepts a constant ratio above 1.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[3] x) => (y) { ratio = Constant<value_float = 1.5>() y = Dropout(x, ratio) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: instance_norm
    check: inference
    kind: value
    code: accepted_invalid
    when: len(weight) != x.shape[1]
    severity: validation
    category: extreme_input
    reason: InstanceNormalization's shape inference accepts the wrong number of scales.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[1, 3, 2] x, float[2] w) => (y) { y = InstanceNormalization(x, w, w) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: lp_normalization
    check: inference
    kind: value
    code: accepted_invalid
    when: not -x.ndim <= axis < x.ndim
    severity: validation
    category: extreme_input
    reason: LpNormalization's shape inference accepts an axis that is out of range.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 22]>
          g (float[2, 3] x) => (y) { y = LpNormalization<axis = 2>(x) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: pad
    check: inference
    kind: value
    code: accepted_invalid
    when: |
      sides = zip([x.shape[a] for a in axes or range(x.ndim)], pads, pads[len(pads) // 2 :])
      return any(size + before + after < 0 or (size == 0 < before + after and mode != "constant") for size, before, after in sides)
    severity: validation
    category: bug
    reason: Pad's shape inference accepts a crop of more than there is, or the edge of an empty axis.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (float[2] x) => (y) { pads = Constant<value_ints = [-2, -2]>() y = Pad(x, pads) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: [fft, ifft, rfft, irfft]
    check: inference
    kind: value
    code: accepted_invalid
    when: n == 0 or (n is None and x.shape[axis] == 0)
    severity: validation
    category: extreme_input
    reason: DFT's shape inference accepts a transform of no points.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 20]>
          g (float[1, 4, 1] x) => (y) { n = Constant<value_int = 0>() y = DFT(x, n) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: rotary_embedding
    check: inference
    kind: value
    code: accepted_invalid
    when: 2 * cos_cache.shape[-1] > x.shape[-1]
    severity: validation
    category: extreme_input
    reason: RotaryEmbedding's shape inference accepts caches with more angles than there are pairs.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 23]>
          g (float[1, 1, 2, 4] x, float[1, 2, 3] cache) => (y) { y = RotaryEmbedding(x, cache, cache) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: cross_entropy
    check: inference
    kind: value
    code: accepted_invalid
    when: len(logits) != len(target)
    severity: validation
    category: extreme_input
    reason: SoftmaxCrossEntropyLoss's shape inference accepts the wrong number of labels.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[2, 3] x, int64[4] label) => (y) { y = SoftmaxCrossEntropyLoss(x, label) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: einsum
    check: inference
    kind: value
    code: accepted_invalid
    when: equation == "ij,jk->ik" and operands[0].shape[1] != len(operands[1])
    severity: validation
    category: extreme_input
    reason: Einsum's shape inference accepts a label with two sizes.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 13]>
          g (float[2, 3] a, float[4, 2] b) => (y) { y = Einsum<equation = "ij,jk->ik">(a, b) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: [layer_norm, rms_norm]
    check: inference
    kind: value
    code: accepted_invalid
    when: len(weight) != x.shape[-1]
    severity: validation
    category: extreme_input
    reason: The shape inference of LayerNormalization and RMSNormalization accepts the wrong number of scales.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 17]>
          g (float[2, 3] x, float[2] w) => (y) { y = LayerNormalization(x, w) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: [quantize_linear, dequantize_linear]
    check: inference
    kind: value
    code: accepted_invalid
    when: scale.ndim > 0 and not -x.ndim <= axis < x.ndim
    severity: validation
    category: extreme_input
    reason: The shape inference of QuantizeLinear and DequantizeLinear accepts an axis that is out of range.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (float[2, 3] x, float[3] scale) => (y) { y = QuantizeLinear<axis = 2>(x, scale) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: prelu
    check: inference
    kind: value
    code: accepted_invalid
    when: any(size not in (1, end) for size, end in zip(slope.shape[::-1], x.shape[::-1]))
    severity: validation
    category: extreme_input
    reason: PRelu's shape inference accepts a slope that does not broadcast to the input.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 16]>
          g (float[2, 3] x, float[4] slope) => (y) { y = PRelu(x, slope) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
  - op: reshape
    check: inference
    kind: value
    code: accepted_invalid
    when: -1 not in shape and prod(shape) != x.size
    severity: validation
    category: bug
    reason: Reshape's shape inference accepts a shape with another number of elements.
    proof: |
      model = onnx.parser.parse_model("""<ir_version: 11, opset_import: ["": 21]>
          g (float[2, 3] x) => (y) { shape = Constant<value_ints = [4, 2]>() y = Reshape(x, shape) }""")
      y = onnx.shape_inference.infer_shapes(model, check_type=True, strict_mode=True).graph.output[0]
      got, right = y.type.tensor_type.HasField("shape"), False
