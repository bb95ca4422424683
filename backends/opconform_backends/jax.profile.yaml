# Where JAX departs from the specs, on the CPU and under jit. Each proof needs only JAX, and a test runs it.
index_dtype: int32  # what searchsorted and top_k return, even with 64-bit types enabled
limits:
  "*": {layouts: [contiguous]}  # an array has no strides
  hard_sigmoid: {require: [alpha == 1 / 6, beta == 0.5]}
  mean_variance_normalization: {require: [eps == 0]}  # its own eps is under the root
  attention: {dtypes: [float16, bfloat16, float32]}  # its softmax is always in float32
  bernoulli: {dtypes: [float32, float64]}  # its resolution is that of the dtype of p
  # The CPU backend flushes subnormals even in these copies, which `flush_subnormals` does not allow.
  broadcast_to: &no_bfloat16_subnormals
    device: cpu
    require: ["x.dtype != bfloat16 or not np.any((x != 0) & (abs(x.astype(float)) < 2.0**-126))"]
  compress: *no_bfloat16_subnormals
  gather_nd: *no_bfloat16_subnormals
  pad: *no_bfloat16_subnormals
  repeat: *no_bfloat16_subnormals
  take: *no_bfloat16_subnormals
  take_along_axis: *no_bfloat16_subnormals
  tile: *no_bfloat16_subnormals
  embedding:
    device: cpu
    require: ["table.dtype != bfloat16 or not np.any((table != 0) & (abs(table.astype(float)) < 2.0**-126))"]
  im2col:
    device: cpu
    require: ["not np.any((x != 0) & (abs(x.astype(float)) < 2.0**-126))"]
known:
  # Arithmetic
  - op: divide
    dtype: float16
    check: gradient
    kind: value
    severity: precision
    passes_with: &half [narrow_range, flush_subnormals, narrow_accumulator]
    category: extreme_input
    reason: The gradient of a quotient holds its steps in float16, where they may leave the range though it does not.
    proof: |
      pull_back = jax.vjp(jnp.divide, np.float16(-1.6e-6), np.float16(8.1e-6))[1]
      got, right = bool(np.isfinite(pull_back(np.float16(1.375))[1])), True  # it is about 33,700
  - op: hypot
    dtype: float16
    check: gradient
    kind: value
    severity: precision
    passes_with: *half
    category: extreme_input
    reason: The gradient of hypot holds the ratio of its operands in float16, where it underflows before dy scales it.
    proof: |
      got, right = jax.grad(lambda x: 1024 * jnp.hypot(x, np.float16(512)))(np.float16(2**-17)), 2.0**-16
  - op: glu
    dtype: float16
    check: gradient
    kind: value
    severity: precision
    passes_with: *half
    category: extreme_input
    reason: The gradient of glu holds dy·x in float16, where it overflows before the gate's slope scales it.
    proof: |
      got, right = jax.grad(lambda x: 2 * jax.nn.glu(x)[0])(np.float16([6e4, 0])), [1, 3e4]
  - op: attention
    dtype: float16
    check: gradient
    kind: value
    severity: precision
    passes_with: narrow_range
    category: extreme_input
    reason: Attention holds the gradient of the probabilities in float16, where it may overflow.
    proof: |
      q, k, v = (np.float16(values).reshape(1, -1, 1, 1) for values in ([2**-4], [0, 0], [6e4, -6e4]))
      got, right = jax.grad(lambda k: 4 * jax.nn.dot_product_attention(q, k, v).sum())(k).ravel(), [7500, -7500]
  - op: [fmod, remainder]
    dtype: float16
    check: gradient
    kind: value
    output: dx2
    when: (abs(x1 / x2) > 30000) | (abs(x2) < 3e-5)
    severity: precision
    gives: [nan, inf]
    category: extreme_input
    reason: &slopes A gradient holds the slope in float16, where it may leave the range before dy scales it.
    proof: &slope |
      got, right = jax.grad(lambda x: x**3 / 4)(np.float16(256)), 3 * 256**2 / 4
  - op: pow
    dtype: float16
    check: gradient
    kind: value
    when: |
      x, p = abs(x1.astype(float)), x2.astype(float)
      steps = np.array([x ** (p - 1), abs(p) * x ** (p - 1), x**p, abs(x**p * np.log(x))])
      return ((steps > 0) & (abs(np.log2(steps)) > 14)).any(0)
    severity: precision
    max_error: 0.01
    gives: [nan, inf]
    category: extreme_input
    reason: *slopes
    proof: *slope
  - op: [cube, reciprocal]
    dtype: float16
    check: gradient
    kind: value
    when: (x != 0) & (abs(np.log2(abs(x))) > 7)
    severity: precision
    gives: inf
    category: extreme_input
    reason: *slopes
    proof: *slope
  - op: [cube, reciprocal]
    dtype: float16
    check: gradient
    kind: value
    when: (x != 0) & (abs(np.log2(abs(x))) > 7)
    severity: edge
    worst: 16
    gives: zero
    category: extreme_input
    reason: *slopes
    proof: *slope
  - op: xlogy
    dtype: float16
    check: gradient
    kind: value
    output: dx2
    when: (abs(x2) < 6.2e-5) | (abs(x1) > 30000)
    severity: precision
    gives: [nan, inf]
    category: extreme_input
    reason: *slopes
    proof: *slope
  - op: xlogy
    dtype: float16
    check: gradient
    kind: value
    output: dx2
    when: (x1 != 0) & (abs(x1) < 2.5e-4)
    severity: precision
    max_error: 1
    category: extreme_input
    reason: *slopes
    proof: *slope
  - op: tan
    dtype: float16
    check: gradient
    kind: value
    when: abs(np.tan(x)) > 250
    severity: precision
    gives: inf
    category: extreme_input
    reason: *slopes
    proof: *slope
  - op: rsqrt
    dtype: float16
    check: gradient
    kind: value
    when: (x > 0) & (abs(np.log2(x)) > 9)
    severity: precision
    worst: 16
    gives: inf
    category: extreme_input
    reason: *slopes
    proof: *slope
  - op: [cbrt, lgamma]
    dtype: float16
    check: gradient
    kind: value
    when: (x != 0) & (abs(x) < 3e-5)
    severity: edge
    gives: inf
    category: extreme_input
    reason: *slopes
    proof: *slope
  - op: digamma
    dtype: float16
    check: gradient
    kind: value
    when: abs(x - np.minimum(np.round(x), 0)) < 4e-3  # beside a pole
    severity: precision
    gives: inf
    category: extreme_input
    reason: *slopes
    proof: *slope
  - op: floor_divide
    dtype: float
    check: reference
    kind: value
    when: np.signbit(x1) & ((x1 == 0) | (x2 < x1)) | (x1 == 0) & (x2 < 0)
    severity: edge
    max_error: 0
    category: bug
    reason: floor_divide gives a quotient of zero the sign of the divisor.
    proof: |
      got, right = jnp.floor_divide(np.float32([-0.0, -1]), np.float32([1, -2])), [-0.0, 0.0]
  - op: remainder
    dtype: float
    check: reference
    kind: value
    when: (np.fmod(x1.astype(float), x2.astype(float)) == 0) & (np.signbit(x1) != np.signbit(x2))
    severity: edge
    max_error: 0
    category: bug
    reason: remainder gives a result of zero the sign of the dividend, and not of the divisor.
    proof: |
      got, right = jnp.remainder(np.float32(3), np.float32(-3)), -0.0
  - op: [remainder, floor_divide]
    dtype: [float32, float64, bfloat16]
    check: [reference, gradient]
    kind: value
    when: |
      rest = abs(np.fmod(x1.astype(float), x2.astype(float)))
      return (0 < rest) & (rest < 2.0 ** (-1022 if x1.itemsize == 8 else -126)) & (rest < abs(x1))
    severity: edge
    max_error: 4
    category: extreme_input
    reason: remainder does not add the divisor to a subnormal of the other sign, though the sum is a normal number.
    proof: |
      x1, x2 = np.float32(-2.5e-38), np.float32(2.4e-38)
      got, right = jnp.remainder(x1, x2), float(x1) % float(x2)
  - op: "*"
    dtype: [float16, bfloat16]
    check: gradient
    kind: value
    severity: precision
    passes_with: narrow_accumulator
    max_error: 16  # the flag alone allows any value once a float16 sum may overflow
    gives: [nan, inf]
    category: last_digits
    reason: The sums in a gradient, as over a broadcast operand, are kept in 16 bits.
    proof: |
      dy = np.array([256, *[1] * 30, -256], bfloat16)
      [got], right = jax.vjp(lambda x: x + jnp.zeros(32, bfloat16), bfloat16(0))[1](dy), 30

  # Functions of real numbers
  - op: atan
    dtype: float16
    check: gradient
    kind: value
    when: np.isfinite(x) & np.isinf(x * x)
    severity: edge
    gives: zero
    category: extreme_input
    reason: &squares The gradients of atan and atan2 hold a sum of squares in float16, where it leaves the range.
    proof: &atan |
      got, right = jax.grad(jnp.atan)(np.float16(300)), 1 / (1 + 300**2)
  - op: atan2
    dtype: float16
    check: gradient
    kind: value
    when: np.hypot(x1.astype(float), x2.astype(float)) > 255
    severity: precision
    gives: [nan, zero]
    category: extreme_input
    reason: *squares
    proof: *atan
  - op: atan2
    dtype: float16
    check: gradient
    kind: value
    when: np.hypot(x1.astype(float), x2.astype(float)) < 2**-7
    severity: precision
    max_error: 0.03
    gives: [nan, inf]
    category: extreme_input
    reason: *squares
    proof: *atan
  - op: atan2
    dtype: float16
    check: gradient
    kind: value
    when: np.hypot(x1.astype(float), x2.astype(float)) < 2**-9  # the sum has at most 6 bits
    severity: precision
    max_error: 1
    category: extreme_input
    reason: *squares
    proof: *atan
  - op: atan2
    dtype: float16
    check: gradient
    kind: value
    when: |
      # A product or a reciprocal is subnormal.
      is_small = (x1 != 0) & (abs(x1) < 2.5e-4) | (x2 != 0) & (abs(x2) < 2.5e-4)
      return is_small | (np.hypot(x1.astype(float), x2.astype(float)) > 2**7)
    severity: precision
    worst: 8
    category: extreme_input
    reason: *squares
    proof: *atan
  - op: atan2
    dtype: [float32, float64, bfloat16]
    check: reference
    kind: value
    when: (x1 != 0) & (x2 != 0) & (np.maximum(abs(x1), abs(x2)) < 2.0 ** (-1022 if x1.itemsize == 8 else -126))
    severity: edge
    gives: nan
    category: extreme_input
    reason: atan2 of two subnormal numbers is NaN.
    proof: |
      got, right = jnp.atan2(np.float32(1e-40), np.float32(1e-40)), np.pi / 4
  - op: cbrt
    dtype: [float32, float64, bfloat16]
    check: reference
    kind: value
    when: (x != 0) & (abs(x) < 2.0 ** (-1022 if x.itemsize == 8 else -126))
    severity: edge
    max_error: 1.0e-11
    category: extreme_input
    reason: cbrt of a subnormal number is neither its root nor 0, and may have the wrong sign.
    proof: |
      got, right = jnp.cbrt(np.float32(2.0**-147)), 2.0**-49
  - op: digamma
    check: gradient
    kind: value
    when: x < -8
    severity: wrong
    max_error: 2
    category: bug
    reason: &zeta The derivative of digamma is a zeta series with no reflection, which is wrong for negative x.
    proof: &zeta_proof |
      got, right = jax.grad(jax.scipy.special.digamma)(np.float32(-88.5)), float(mpmath.psi(1, -88.5))
  - op: digamma
    check: gradient
    kind: value
    when: abs(x + 10) < 1.5  # the series has a spurious pole at -10
    severity: wrong
    max_error: .inf
    category: bug
    reason: *zeta
    proof: *zeta_proof
  - op: digamma
    check: gradient
    kind: value
    when: (x < 0) & (x > -8)
    severity: precision
    max_error: 1.0e-4
    category: bug
    reason: *zeta
    proof: *zeta_proof

  # Activations
  - op: softmax
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: |
      wide = x.astype(float)
      return np.exp(wide - wide.max(axis, keepdims=True, initial=-inf)).sum(axis, keepdims=True) > 65000
    severity: edge
    gives: [nan, zero]
    category: extreme_input
    reason: softmax stores its denominator in float16, where it overflows.
    proof: |
      got, right = jax.nn.softmax(np.zeros(70000, np.float16))[0], 1 / 70000
  - op: softmax
    dtype: float16
    check: gradient
    kind: value
    when: |
      wide = x.astype(float)
      return np.exp(wide - wide.max(axis, keepdims=True, initial=-inf)).sum(axis, keepdims=True) > 200
    severity: wrong
    max_error: 2
    category: bug
    reason: The gradient of softmax squares its denominator in float16, and loses a term where that overflows.
    proof: |
      got, right = jax.grad(lambda x: jax.nn.softmax(x).sum())(np.zeros(300, np.float16))[0], 0
  - op: log_softmax
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: x.shape[axis] > 65504
    severity: precision
    max_error: 0.03
    gives: [nan, inf]
    category: extreme_input
    reason: log_softmax stores its sum of exponentials in float16, where it overflows.
    proof: |
      got, right = jax.nn.log_softmax(np.zeros(70000, np.float16))[0], -np.log(70000)
  - op: [swish, gelu, mish]
    dtype: float16
    check: gradient
    kind: value
    when: np.isfinite(x) & (abs(x) > 30000)
    severity: edge
    gives: nan
    category: extreme_input
    reason: The gradients of swish, gelu and mish hold dy·x in float16, where it overflows and meets a zero.
    proof: |
      got, right = jax.grad(lambda x: 2 * jax.nn.swish(x))(np.float16(40000)), 2
  - op: gelu
    dtype: float16
    check: gradient
    kind: value
    when: (approximate == "tanh") & (abs(x) > 140)
    severity: precision
    gives: nan
    category: bug
    reason: In the gradient of gelu, the slope of x³ overflows float16, and meets a zero.
    proof: |
      got, right = jax.grad(jax.nn.gelu)(np.float16(544)), 1
  - op: mish
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: (x < -9) & (x > -21)
    severity: precision
    max_error: 4.0e-6
    category: last_digits
    reason: mish holds softplus(x) in float16, where it underflows though its product with x does not.
    proof: |
      # ulps: 2
      got, right = jax.nn.mish(np.float16(-17.5)), -17.5 * np.tanh(np.log1p(np.exp(-17.5)))
  - op: [elu, celu]
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: (x < 0) & (x > -2.5e-4 * max(abs(alpha), 1))
    severity: precision
    max_error: 1.0e-5
    category: last_digits
    reason: &exponentials elu and its kin hold expm1 in float16, where it leaves the range before alpha scales it.
    proof: &exponential |
      got, right = jax.nn.celu(np.float16(-4.25), -0.375), -0.375 * np.expm1(4.25 / 0.375)
  - op: selu
    dtype: float16
    check: reference
    kind: value
    when: (x < 0) & (x > -2.5e-4)
    severity: precision
    max_error: 1.0e-6
    category: last_digits
    reason: *exponentials
    proof: *exponential
  - op: celu
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: (x < 0) & (abs(x / alpha) > 8)
    severity: precision
    max_error: 1.0e-5
    gives: inf
    category: extreme_input
    reason: *exponentials
    proof: *exponential
  - op: prelu
    check: gradient
    kind: value
    output: dslope
    when: x == inf
    severity: edge
    gives: nan
    category: extreme_input
    reason: At x = inf, the gradient of leaky_relu by its slope is NaN, from the side that is not taken.
    proof: |
      got, right = jax.grad(jax.nn.leaky_relu, 1)(np.float32(np.inf), np.float32(0.1)), 0

  # Reductions and norms
  - op: [max, min]
    dtype: [float16, bfloat16]
    check: gradient
    kind: value
    when: |
      counts = [(x == end(x, axis, keepdims=True)).sum(axis, keepdims=True) for end in (np.max, np.min)]
      return np.maximum(*counts) > (256 if x.dtype == bfloat16 else 2048)
    severity: wrong
    max_error: 512
    category: bug
    reason: &ties The gradient of max and min counts the ties in 16 bits, so their shares add up to more than dy.
    proof: &tie |
      got, right = jax.grad(jnp.max)(np.zeros((16, 16, 16), np.float16))[0, 0, 0], 1 / 16**3
  - op: global_max_pool
    dtype: [float16, bfloat16]
    check: gradient
    kind: value
    when: |
      axes = tuple(range(2, x.ndim))
      return (x == x.max(axes, keepdims=True)).sum(axes, keepdims=True) > (256 if x.dtype == bfloat16 else 2048)
    severity: wrong
    max_error: 512
    category: bug
    reason: *ties
    proof: *tie
  - op: vector_norm
    dtype: [float16, bfloat16]
    check: gradient
    kind: value
    when: |
      if abs(ord) != inf or not x.size:
          return False
      end = np.max if ord > 0 else np.min
      return (abs(x) == end(abs(x), axis, keepdims=True)).sum(axis, keepdims=True) > (256 if x.dtype == bfloat16 else 2048)
    severity: wrong
    max_error: 512
    category: bug
    reason: *ties
    proof: *tie
  - op: global_lp_pool
    check: [reference, gradient]
    kind: value
    when: |
      limits = np.finfo(x.dtype if x.dtype != bfloat16 else "f4")
      totals = np.where(np.isfinite(x) & (x != 0), abs(x.astype(np.clongdouble)) ** p, 0).sum(tuple(range(2, x.ndim)), keepdims=True)
      return (p > 1) & (totals > limits.max / 2)
    severity: wrong
    gives: [nan, inf, zero]
    category: extreme_input
    reason: &unscaled vector_norm takes powers without scaling, and so overflows or underflows though the norm does not.
    proof: &norm |
      got, right = jnp.linalg.vector_norm(np.float32([3e25, 4e25])), 5e25
  - op: global_lp_pool
    check: [reference, gradient]
    kind: value
    when: |
      limits = np.finfo(x.dtype if x.dtype != bfloat16 else "f4")
      totals = np.where(np.isfinite(x) & (x != 0), abs(x.astype(np.clongdouble)) ** p, 0).sum(tuple(range(2, x.ndim)), keepdims=True)
      underflow = x.size / max(totals.size, 1) * float(limits.smallest_subnormal if x.dtype == np.float16 else limits.tiny)
      return (p > 1) & (totals > 0) & (totals < 64 * underflow)
    severity: wrong
    max_error: 2
    gives: [nan, inf]
    category: extreme_input
    reason: *unscaled
    proof: *norm
  - op: global_lp_pool
    check: [reference, gradient]
    kind: value
    when: |
      limits, powers = np.finfo(x.dtype if x.dtype != bfloat16 else "f4"), abs(x.astype(np.longdouble)) ** p
      return p > 1 and np.any((powers * x.size > limits.max) | (x != 0) & (powers * limits.eps < limits.tiny))
    severity: precision
    max_error: 0.03
    category: extreme_input
    reason: *unscaled
    proof: *norm
  - op: [cumulative_sum, cumulative_prod, "avg_pool?d"]
    dtype: [float16, bfloat16]
    check: reference
    kind: value
    severity: precision
    passes_with: narrow_accumulator
    category: last_digits
    reason: reduce_window, which scans and pools are made of, keeps its totals in 16 bits.
    proof: |
      got, right = lax.reduce_window(np.ones(1024, bfloat16), 0.0, lax.add, (1024,), (1,), "SAME")[511], 1024
  - op: logcumsumexp
    dtype: [float16, bfloat16]
    check: reference
    kind: value
    severity: precision
    passes_with: narrow_accumulator
    category: last_digits
    reason: cumlogsumexp keeps its partial results in 16 bits.
    proof: |
      got, right = lax.cumlogsumexp(np.full(70000, 256, bfloat16))[-1], 256 + np.log(70000)
  - op: [sum, prod, trace]
    dtype: [float16, bfloat16]
    check: reference
    kind: value
    when: dtype == x.dtype
    severity: precision
    passes_with: narrow_accumulator
    category: definition
    reason: A 16-bit sum or product accumulates in float32 only while its dtype is left out.
    proof: |
      x = np.array([256, *[1] * 30, -256], bfloat16)
      got, right = jnp.sum(x, dtype=bfloat16), 30
  - op: prod
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: dtype == x.dtype
    severity: precision
    passes_with: *half
    category: extreme_input
    reason: With its dtype given, prod holds partial products in float16, where they leave the range though the result does not.
    proof: |
      got, right = jnp.prod(np.float16([1024, 1024, 1024, 0]), dtype=np.float16), 0
  - op: diff
    dtype: float16
    check: reference
    kind: value
    severity: precision
    passes_with: narrow_range
    category: extreme_input
    reason: diff holds the lower differences in float16, and they may overflow though the result does not.
    proof: |
      got, right = jnp.diff(np.float16([-49152, 32768, 65504]), 2), -49184
  - op: logsumexp
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: |
      wide = x.astype(float)
      return np.exp(wide - wide.max(axis, keepdims=True, initial=-inf)).sum(axis, keepdims=True) > 65000
    severity: precision
    gives: [nan, inf, zero]
    category: extreme_input
    reason: logsumexp stores its sum of exponentials in float16, where it overflows.
    proof: |
      got, right = jax.nn.logsumexp(np.zeros(70000, np.float16)), np.log(70000)
  - op: std
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: |
      counts = np.ones(x.shape).sum(axis, keepdims=True)
      if np.any(counts <= max(correction, 0)) or not x.size:
          return False
      variances = x.astype(float).var(axis, ddof=correction, keepdims=True)
      return (variances > 65000) | (variances > 0) & (variances < 2e-6)
    severity: precision
    max_error: 0.5
    gives: [nan, inf, zero]
    category: extreme_input
    reason: &variance std rounds the variance to float16, where it leaves the range though its root does not.
    proof: &variance_proof |
      got, right = jnp.std(np.float16([-300, 300])), 300
  - op: std
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: |
      counts = np.ones(x.shape).sum(axis, keepdims=True)
      if np.any(counts <= max(correction, 0)) or not x.size:
          return False
      variances = x.astype(float).var(axis, ddof=correction, keepdims=True)
      return (variances > 0) & (abs(np.log2(variances)) > 13)
    severity: precision
    max_error: 0.03
    category: extreme_input
    reason: *variance
    proof: *variance_proof
  - op: cumulative_prod
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: |
      # The product of some consecutive elements overflows.
      logs = np.nan_to_num(np.log2(abs(x.astype(float))), posinf=0, neginf=0).cumsum(axis or 0)
      return (logs - np.minimum.accumulate(np.minimum(logs, 0), axis or 0) > 14).any(axis, keepdims=True)
    severity: wrong
    gives: [nan, inf]
    category: extreme_input
    reason: &partial_product cumulative_prod holds partial products in float16, where they leave the range though the result does not.
    proof: &partial_product_proof |
      got, right = jnp.cumulative_prod(np.float16([1024, 1024, 2**-10]))[-1], 1024
  - op: cumulative_prod
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: |
      # The product of some consecutive elements underflows.
      logs = np.nan_to_num(np.log2(abs(x.astype(float))), posinf=0, neginf=0).cumsum(axis or 0)
      return (logs - np.maximum.accumulate(np.maximum(logs, 0), axis or 0) < -12).any(axis, keepdims=True)
    severity: wrong
    max_error: 1
    category: extreme_input
    reason: *partial_product
    proof: *partial_product_proof
  - op: cumulative_prod
    dtype: [int8, int16, int32, uint8, uint16, uint32]
    kind: value
    code: dtype
    when: dtype is None
    severity: wrong
    category: bug
    reason: &narrow_dtype cumulative_prod keeps a narrow integer dtype, which the standard and cumulative_sum widen.
    proof: &narrow_dtype_proof |
      got, right = jnp.cumulative_prod(np.uint8([16, 16])), [16, 256]
  - op: cumulative_prod
    dtype: [int8, int16, int32, uint8, uint16, uint32]
    check: reference
    kind: value
    when: dtype is None and np.any(abs(np.cumprod(x.astype(float), axis)) > np.iinfo(x.dtype).max)
    severity: wrong
    max_error: 2  # the product wraps
    category: bug
    reason: *narrow_dtype
    proof: *narrow_dtype_proof
  - op: vector_norm
    check: [reference, gradient]
    kind: value
    when: |
      limits = np.finfo(x.dtype if x.dtype != bfloat16 else "f4")
      totals = np.where(np.isfinite(x) & (x != 0), abs(x.astype(np.clongdouble)) ** ord, 0).sum(axis, keepdims=True)
      return (0 < ord < inf and ord != 1) & (totals > limits.max / 2)
    severity: wrong
    gives: [nan, inf, zero]
    category: extreme_input
    reason: *unscaled
    proof: *norm
  - op: vector_norm
    check: [reference, gradient]
    kind: value
    when: |
      limits = np.finfo(x.dtype if x.dtype != bfloat16 else "f4")
      totals = np.where(np.isfinite(x) & (x != 0), abs(x.astype(np.clongdouble)) ** ord, 0).sum(axis, keepdims=True)
      underflow = x.size / max(totals.size, 1) * float(limits.smallest_subnormal if x.dtype == np.float16 else limits.tiny)
      return (0 < ord < inf and ord != 1) & (totals > 0) & (totals < 64 * underflow)
    severity: wrong
    max_error: 2
    gives: [nan, inf]
    category: extreme_input
    reason: *unscaled
    proof: *norm
  - op: vector_norm
    check: [reference, gradient]
    kind: value
    when: |
      limits = np.finfo(x.dtype if x.dtype != bfloat16 else "f4")
      totals = np.where(np.isfinite(x) & (x != 0), abs(x.astype(np.clongdouble)) ** ord, 0).sum(axis, keepdims=True)
      underflow = x.size / max(totals.size, 1) * float(limits.smallest_subnormal if x.dtype == np.float16 else limits.tiny)
      return (-inf < ord < 0) & ((totals > limits.max / 2) | (totals > 0) & (totals < 64 * underflow))
    severity: wrong
    max_error: 64
    gives: [nan, inf]
    category: extreme_input
    reason: *unscaled
    proof: *norm
  - op: vector_norm
    check: [reference, gradient]
    kind: value
    when: |
      limits = np.finfo(x.dtype if x.dtype != bfloat16 else "f4")
      powers = abs(x.astype(np.clongdouble)) ** ord
      is_lost = (powers * x.size > limits.max) | (powers * limits.eps < limits.tiny)
      return ord not in (0, 1, inf, -inf) and np.any(is_lost & np.isfinite(x) & (x != 0))
    severity: precision
    max_error: 0.03
    category: extreme_input
    reason: *unscaled
    proof: *norm
  - op: vector_norm
    dtype: bfloat16
    check: [reference, gradient]
    kind: value
    when: |
      peaks = abs(x.astype(float)).max(axis, initial=0, keepdims=True)
      return (ord in (3, 1.5)) & ((peaks > 256) | (peaks > 0) & (peaks < 1 / 256))
    severity: wrong
    max_error: 0.3
    category: bug
    reason: &roots vector_norm rounds 1 / ord to bfloat16, which puts a large or small norm several percent off.
    proof: &root |
      got, right = jnp.linalg.vector_norm(np.array([2.0**40], bfloat16), ord=3), 2.0**40
  - op: global_lp_pool
    dtype: bfloat16
    check: [reference, gradient]
    kind: value
    when: |
      peaks = abs(x.astype(float)).max(tuple(range(2, x.ndim)), initial=0, keepdims=True)
      return (p & (p - 1) != 0) & ((peaks > 256) | (peaks > 0) & (peaks < 1 / 256))
    severity: wrong
    max_error: 0.3
    category: bug
    reason: *roots
    proof: *root
  - op: vector_norm
    check: gradient
    kind: value
    when: |
      limits = np.finfo(x.dtype if x.dtype != bfloat16 else "f4")
      slopes = abs(x.astype(np.clongdouble)) ** (ord - 1)
      is_lost = (slopes * x.size**2 * 4 > limits.max) | (slopes < limits.tiny * 4)
      return (-inf < ord < 0) & (is_lost & np.isfinite(x) & (x != 0)).any(axis, keepdims=True)
    severity: wrong
    max_error: 1
    gives: [nan, inf]
    category: extreme_input
    reason: For a negative order, vector_norm's slope multiplies two powers that leave the range though it does not.
    proof: |
      got = jax.grad(lambda x: jnp.linalg.vector_norm(x, ord=-2))(np.float32([2e15, 2e15]))
      right = [2**-1.5] * 2

  # Normalisations
  - op: [layer_norm, rms_norm, group_norm, instance_norm, batch_norm, batch_norm_training, mean_variance_normalization]
    dtype: float16
    check: [reference, gradient]
    kind: value
    severity: precision
    passes_with: *half
    category: extreme_input
    reason: jax.nn.standardize holds the squares and epsilon in float16, where they leave the range though the result does not.
    proof: |
      got, right = jax.nn.standardize(np.float16([-300, 300]), algorithm="stable"), [-1, 1]

  # Indices, shapes, images, transforms and draws
  - op: [scatter_elements, scatter_nd]
    check: gradient
    kind: value
    output: dx
    when: reduction in ("max", "min") and updates.size > 2
    severity: precision
    max_error: 0.125  # a few units of bfloat16
    category: last_digits
    reason: In a scatter by min or max, the gradient of an element that lost is dy less n shares of dy/n, and not zero.
    proof: |
      least = lambda x: x.at[np.zeros(3, int)].min(np.float32([-3, -2, -1]))[0]
      got, right = jax.jit(jax.grad(least))(np.float32([0])), 0
  - op: [scatter_add, scatter_elements, scatter_nd]
    dtype: [float16, bfloat16]
    check: reference
    kind: value
    severity: precision
    passes_with: narrow_accumulator
    category: last_digits
    reason: A scatter reduces the 16-bit updates of a repeated index in 16 bits.
    proof: |
      got, right = jnp.zeros(1, bfloat16).at[np.zeros(4096, int)].add(np.ones(4096, bfloat16)), 4096
  - op: [scatter_elements, scatter_nd]
    dtype: float16
    check: reference
    kind: value
    when: reduction == "mul"
    severity: precision
    passes_with: *half
    category: extreme_input
    reason: A scatter keeps a running float16 product in float16, where it may leave the range though the last does not.
    proof: |
      updates = np.float16([2**-14, 2**14])
      got, right = jnp.full(1, 2**-14, np.float16).at[np.zeros(2, int)].multiply(updates), 2**-14
  - op: [embedding, take, take_along_axis, gather_nd]
    dtype: [float16, bfloat16]
    check: gradient
    kind: value
    severity: precision
    passes_with: narrow_accumulator
    category: last_digits
    reason: A gather adds up the 16-bit gradients of a repeated index in 16 bits.
    proof: |
      taken = lambda x: jnp.take(x, np.zeros(4096, int)).astype(np.float32).sum()
      got, right = jax.grad(taken)(np.zeros(1, bfloat16)), 4096
  - op: "conv?d"
    dtype: float64
    check: [reference, gradient]
    kind: value
    when: groups > 1 and not np.all(np.isfinite(x))
    severity: edge
    gives: nan
    category: extreme_input
    reason: A grouped convolution of doubles multiplies the other groups by zero, so a NaN or an infinity spoils them all.
    proof: |
      x, w = np.array([[[1], [np.inf]]]), np.ones((2, 1, 1))
      got, right = lax.conv_general_dilated(x, w, (1,), "VALID", feature_group_count=2)[0, 0, 0], 1
  - op: im2col
    check: reference
    kind: value
    when: not np.all(np.isfinite(x))
    severity: edge
    gives: nan
    category: extreme_input
    reason: &patches conv_general_dilated_patches convolves with an identity, which spreads NaN and loses the sign of -0.
    proof: &patches_proof |
      got, right = lax.conv_general_dilated_patches(np.float32([[[1, np.inf]]]), (2,), (1,), "VALID")[0, 0, 0], 1
  - op: im2col
    check: reference
    kind: value
    when: np.any((x == 0) & np.signbit(x))
    severity: edge
    max_error: 0
    category: extreme_input
    reason: *patches
    proof: *patches_proof
  - op: resize
    check: reference
    kind: value
    when: mode != "nearest" and not np.all(np.isfinite(x))
    severity: edge
    gives: nan
    category: extreme_input
    reason: jax.image.resize multiplies by a dense matrix of weights, so one NaN or infinity spoils pixels far from it.
    proof: |
      got, right = jax.image.resize(np.float32([1, 1, 1, np.inf]), (8,), "linear")[0], 1
  - op: resize
    check: [reference, gradient]
    kind: crash
    when: mode != "nearest" and any(old * new > 2**26 for old, new in zip(x.shape[::-1], sizes[::-1]))
    severity: crash
    category: bug
    reason: jax.image.resize builds a matrix of the old size by the new, which takes gigabytes for a signal of 256 KiB.
    proof: |
      program = jax.jit(lambda x: jax.image.resize(x, (16384,), "linear")).lower(np.ones(65536, np.float32))
      got, right = f"{program.compile().memory_analysis().temp_size_in_bytes >> 30} GiB", "0 GiB"
  - op: [fftn, ifftn, rfftn, irfftn]
    kind: exception
    when: -1 in s
    severity: wrong
    category: bug
    reason: The transforms along several axes refuse a size of -1, which in the standard and NumPy leaves an axis as it is.
    proof: |
      # raises: should be
      jnp.fft.fftn(np.ones(4), s=(-1,), axes=(0,))

  # Linear algebra
  - op: cross
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: prod(max(float(np.nanmax(abs(x), initial=0)), 2) for x in (x1, x2)) > 30000
    severity: precision
    gives: [nan, inf]
    category: extreme_input
    reason: cross holds its products in float16, where they overflow though their difference does not.
    proof: |
      got, right = jnp.cross(np.float16([0, 300, 300]), np.float16([0, 300, 301]))[0], 300
  - op: einsum
    dtype: float16
    check: [reference, gradient]
    kind: value
    severity: precision
    passes_with: *half
    category: extreme_input
    reason: einsum holds partial products and sums in float16, and they may leave its range though the result does not.
    proof: |
      x = np.float16([300])
      got, right = jnp.einsum("i,ij,j", x, np.zeros((1, 1), np.float16), x), 0
  - op: [eigh, eigvalsh, cholesky]
    check: [reference, gradient]
    kind: value
    when: np.any(np.maximum(abs(x.real), abs(x.imag)) > np.finfo(x.dtype).max / 2)
    severity: edge
    max_error: 32
    gives: [nan, inf]
    category: extreme_input
    reason: eigh and cholesky first average the input with its transpose, and that sum overflows.
    proof: |
      got, right = jnp.linalg.eigvalsh(np.diag(np.float32([3e38, 3e38]))), 3e38
  - op: [eigh, eigvalsh]
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: |
      sizes = np.abs(x)
      least = np.where(sizes > 0, sizes, np.inf).min((-2, -1), initial=np.inf)
      return x.shape[-1] > 2 and np.any(least < sizes.max((-2, -1), initial=0) * np.finfo(x.dtype).tiny ** 0.75)
    severity: edge
    gives: nan
    category: extreme_input
    reason: With complex elements of very different sizes, eigh may give NaN.
    proof: |
      def largest(peak):
          x = np.complex64([[-1, 0, 0, 0, 0], [peak, 1, 0, 0, 0], [-2, -1, 1, 0, 0], [0, -1, 1, 0, 0], [-1, 2.8e25, -1, 1, -1]])
          return jnp.linalg.eigvalsh(x + np.tril(x, -1).T)[-1] / peak
      got, right = jnp.stack([largest(peak) for peak in np.linspace(1e34, 2e34, 11)]), 1
  - op: qr
    check: [reference, gradient]
    kind: value
    when: np.any(abs(x) > np.finfo(x.dtype).max * (np.finfo(x.dtype).eps if x.dtype.kind == "c" else 0.1 / max(x.shape[-2], 1) ** 0.5))
    severity: edge
    max_error: 8
    gives: [nan, inf]
    category: extreme_input
    reason: qr scales a column by the reciprocal of its norm, which is flushed to 0, in whole or part, for a large one.
    proof: |
      got, right = abs(jnp.linalg.qr(np.float32([[6e37], [8e37]])).Q[1, 0]), 0.8
  - op: solve
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: np.any(abs(x1) > np.finfo(x1.dtype).max * np.finfo(x1.dtype).eps)
    severity: edge
    max_error: 4
    category: extreme_input
    reason: &pivots Elimination multiplies by the reciprocal of a complex pivot, whose smaller part is flushed to 0 for a large one.
    proof: |
      got, right = jnp.linalg.solve(np.complex64([[2e37 + 4e36j]]), np.complex64([2e37 + 4e36j])), 1
  - op: inv
    dtype: complex
    check: reference
    kind: value
    when: np.any(abs(x) > np.finfo(x.dtype).max * np.finfo(x.dtype).eps)
    severity: edge
    max_error: 4
    category: extreme_input
    reason: *pivots
    proof: |
      got, right = jnp.linalg.inv(np.complex64([[2e37 + 4e36j, 0], [2e37 + 4e36j, 1]]))[1, 0], -1
  - op: slogdet
    check: [reference, gradient]
    kind: value
    when: |
      limits = np.finfo(x.dtype)
      is_extreme = (abs(x) > limits.max**0.3) | (x != 0) & (abs(x) < limits.tiny**0.25)
      return (x.shape[-1] in (2, 3)) & is_extreme.any((-2, -1), keepdims=True)
    severity: edge
    max_error: 4
    gives: [nan, inf]
    category: extreme_input
    reason: For a small matrix, slogdet takes the logarithm of the determinant, which may be out of range.
    proof: |
      got, right = jnp.linalg.slogdet(np.float32(np.eye(2) * 1e-30))[1], 2 * np.log(1e-30)
  - op: det
    check: gradient
    kind: value
    when: |
      columns = np.nan_to_num(x[..., :-1], posinf=0, neginf=0)
      return x.shape[-1] > 1 and np.expand_dims(np.linalg.matrix_rank(columns) < x.shape[-1] - 1, (-2, -1))
    severity: wrong
    gives: zero
    category: bug
    reason: The gradient of det is 0 at a singular matrix whose zero pivot is not the last.
    proof: |
      got, right = jax.grad(jnp.linalg.det)(np.diag([0.0, 1, 1, 1]))[0, 0], 1
  - op: det
    check: gradient
    kind: exception
    when: x.shape[-1] == 0
    severity: edge
    category: bug
    reason: The gradient of det raises for a matrix of order 0, whose determinant is 1.
    proof: |
      # raises: IndexError
      jax.grad(jnp.linalg.det)(np.zeros((0, 0)))
  - op: matrix_norm
    check: reference
    kind: value
    when: |
      limits, peaks = np.finfo(x.dtype), abs(x).max((-2, -1), initial=0, keepdims=True)
      return (ord == "fro") & (peaks > (limits.max / max(x.size, 1)) ** 0.5)
    severity: edge
    gives: inf
    category: extreme_input
    reason: &frobenius The Frobenius norm squares without scaling, and so overflows or underflows though the norm does not.
    proof: &frobenius_proof |
      got, right = jnp.linalg.matrix_norm(np.float32([[3e25, 4e25]])), 5e25
  - op: matrix_norm
    check: reference
    kind: value
    when: |
      limits, peaks = np.finfo(x.dtype), abs(x).max((-2, -1), initial=0, keepdims=True)
      return (ord == "fro") & (peaks > 0) & (peaks < (limits.tiny / limits.eps * prod(x.shape[-2:])) ** 0.5)
    severity: edge
    max_error: 1
    category: extreme_input
    reason: *frobenius
    proof: *frobenius_proof
  - op: matrix_rank
    check: reference
    kind: value
    when: |
      if rtol is None or x.ndim < 2:
          return False
      peaks = np.maximum(abs(x.real), abs(x.imag)).max((-2, -1), initial=np.finfo(x.dtype).tiny)[..., None]
      values = np.linalg.svdvals(np.nan_to_num(x / peaks[..., None]))
      cutoffs = np.array([rtol / peaks, rtol * values[..., :1]])
      noise = values[..., :1] * np.finfo(x.dtype).eps * max(x.shape[-2:])
      return ((values + noise > cutoffs.min(0)) & (values - noise <= cutoffs.max(0))).any(-1)
    severity: wrong
    max_error: .inf  # the mask selects just the matrices on which the two cutoffs disagree
    category: bug
    reason: matrix_rank takes rtol for an absolute cutoff, where the standard multiplies it by the largest singular value.
    proof: |
      got, right = jnp.linalg.matrix_rank(np.eye(2) * 1e-6, rtol=1e-3), 2
  - op: matrix_rank
    check: reference
    kind: value
    when: rtol is None and np.linalg.norm(x / np.finfo(x.dtype).max, axis=(-2, -1)) * max(x.shape[-2:]) > 1
    severity: edge
    gives: zero
    category: extreme_input
    reason: The default cutoff of matrix_rank multiplies by the size before eps, and so overflows near the largest float.
    proof: |
      got, right = jnp.linalg.matrix_rank(np.float32([[2e38, 0]])), 1

  # Invalid input that is given a shape
  - op: celu
    check: inference
    kind: value
    code: accepted_invalid
    when: alpha == 0
    severity: validation
    category: extreme_input
    reason: celu accepts an alpha of zero, and divides by it.
    proof: |
      got, right = jax.nn.celu(0.0, alpha=0.0), "an exception"
  - op: im2col
    check: inference
    kind: value
    code: accepted_invalid
    when: 0 in stride
    severity: validation
    category: bug
    reason: The shape rule of a convolution accepts a stride of zero.
    proof: |
      patches = lambda x: lax.conv_general_dilated_patches(x, (2,), (0,), "VALID")
      got, right = jax.eval_shape(patches, np.ones((1, 1, 2))).shape, "an exception"
  - op: resize
    check: inference
    kind: value
    code: accepted_invalid
    when: min(sizes) < 0
    severity: validation
    category: bug
    reason: jax.image.resize takes a negative size for zero.
    proof: |
      got, right = jax.image.resize(np.ones(4), (-1,), "linear").shape, "an exception"
  - op: tile
    check: inference
    kind: value
    code: accepted_invalid
    when: any(count < 0 for count in repetitions)
    severity: validation
    category: bug
    reason: The shape rule of tile accepts a negative count, and gives a negative size.
    proof: |
      got, right = jax.eval_shape(lambda x: jnp.tile(x, -1), np.ones(3)).shape, "an exception"

  # Complex numbers
  - op: log2
    dtype: complex
    check: reference
    kind: value
    when: abs(np.log(x)) < 0.25
    severity: precision
    max_error: 2.0e-6
    category: last_digits
    reason: &modulus Complex log2 takes the logarithm of the rounded modulus, which loses digits near 1, and may overflow.
    proof: &modulus_proof |
      x = np.complex64(0.997 + 0.00057j)
      got, right = jnp.log2(x), cmath.log(x, 2)
  - op: log2
    dtype: complex
    check: reference
    kind: value
    when: np.isfinite(x) & np.isinf(abs(x))
    severity: edge
    gives: inf
    category: extreme_input
    reason: *modulus
    proof: *modulus_proof
  - op: log2
    dtype: complex
    check: gradient
    kind: value
    when: |
      parts = abs(np.array([x.real, x.imag]))
      return ((parts > 0) & (parts < 1.5 * np.finfo(x.dtype).tiny)).any(0)
    severity: edge
    max_error: 1.5
    gives: [nan, inf]
    category: extreme_input
    reason: The gradient of log2 divides by x·log(2), and loses a part of that product that is subnormal.
    proof: |
      x = 1.5e-38 + 1e-36j
      got, right = jax.grad(jnp.log2, holomorphic=True)(np.complex64(x)), 1 / x / math.log(2)
  - op: [log, log2, log10, log1p, sqrt]
    dtype: complex
    check: reference
    kind: value
    when: np.isinf(x) & np.isnan(x)
    severity: edge
    gives: nan
    category: extreme_input
    reason: Where one part is infinite and the other NaN, complex log and sqrt give NaN for the part that C99 makes infinite.
    proof: |
      x = complex(np.inf, np.nan)
      got, right = jnp.log(np.complex64(x)).real, cmath.log(x).real
  - op: [sin, cos, tan]
    dtype: complex
    check: reference
    kind: value
    when: ~np.isfinite(x.real) & ((x.imag == 0) | np.isinf(x.imag)) | (x.real == 0) & ~np.isfinite(x.imag)
    severity: edge
    gives: nan
    category: extreme_input
    reason: &defined At an infinity or a NaN, the complex circular and hyperbolic functions give NaN for a part that C99 defines.
    proof: |
      x = complex(np.nan, 0)
      got, right = jnp.sin(np.complex64(x)).imag, abs(cmath.sin(x).imag)
  - op: [sinh, cosh, tanh]
    dtype: complex
    check: reference
    kind: value
    when: ~np.isfinite(x.imag) & ((x.real == 0) | np.isinf(x.real)) | (x.imag == 0) & ~np.isfinite(x.real)
    severity: edge
    gives: nan
    category: extreme_input
    reason: *defined
    proof: |
      got, right = jnp.tanh(np.complex64(complex(0, np.nan))).real, 0
  - op: expm1
    dtype: complex
    check: reference
    kind: value
    when: ~np.isfinite(x)
    severity: edge
    gives: nan
    category: extreme_input
    reason: At an infinity or a NaN, complex expm1 gives NaN for a part that the Array API defines.
    proof: |
      got, right = jnp.expm1(np.complex64(complex(-np.inf, np.inf))).real, -1
  - op: reciprocal
    dtype: complex
    check: gradient
    kind: value
    when: (x != 0) & (abs(x) < (np.finfo(x.dtype).tiny / np.finfo(x.dtype).eps) ** 0.5)
    severity: edge
    max_error: 1.5
    gives: [nan, inf]
    category: extreme_input
    reason: The gradient of a complex reciprocal squares x, and loses a part of the square that is subnormal.
    proof: |
      x = 1e-18 + 1e-21j
      got, right = jax.grad(jnp.reciprocal, holomorphic=True)(np.complex64(x)), -1 / x**2
  - op: [all, any]
    dtype: complex
    check: reference
    kind: value
    when: ((abs(x.real) < np.finfo(x.dtype).tiny) & (x.imag != 0)).any(axis, keepdims=True)
    severity: wrong
    gives: zero
    category: bug
    reason: all and any look only at the real part of a complex number.
    proof: |
      got, right = jnp.any(np.complex64([1j])), True
  - op: sqrt
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: np.signbit(x.imag) & (abs(x.imag) < np.finfo(x.dtype).tiny) & (x.real < 0)
    severity: wrong
    max_error: 2.1
    gives: inf
    category: bug
    reason: &cuts On a branch cut, sqrt and the inverse functions take -0 for +0, and so the wrong side.
    proof: &cut |
      got, right = jnp.sqrt(np.complex64(complex(-4, -0.0))), cmath.sqrt(complex(-4, -0.0))
  - op: acosh
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: np.signbit(x.imag) & (abs(x.imag) < np.finfo(x.dtype).tiny) & (x.real < 1)
    severity: wrong
    max_error: 2.1
    gives: inf
    category: bug
    reason: *cuts
    proof: *cut
  - op: [acos, asin, atanh]
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: np.signbit(x.imag) & (abs(x.imag) < np.finfo(x.dtype).tiny) & (abs(x.real) > 1)
    severity: wrong
    max_error: 2.1
    gives: inf
    category: bug
    reason: *cuts
    proof: *cut
  - op: [sqrt, acos, acosh, asin, atanh]
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: np.signbit(x.imag) & (abs(x.imag) < np.finfo(x.dtype).tiny)  # off the cut, only the sign of a zero part
    severity: precision
    max_error: 1.0e-6
    category: bug
    reason: *cuts
    proof: *cut
  - op: [asinh, atan]
    dtype: complex
    check: reference
    kind: value
    when: np.signbit(x.real) & (abs(x.real) < np.finfo(x.dtype).tiny) & (abs(x.imag) > 1)
    severity: wrong
    max_error: 2.1
    gives: inf
    category: bug
    reason: *cuts
    proof: *cut
  - op: [asinh, atan]
    dtype: complex
    check: reference
    kind: value
    when: np.signbit(x.real) & (abs(x.real) < np.finfo(x.dtype).tiny)
    severity: precision
    max_error: 1.0e-6
    category: bug
    reason: *cuts
    proof: *cut
  - op: [exp, sinh, cosh, atanh]
    dtype: complex
    check: reference
    kind: value
    when: ((x == 0) | np.isinf(x)) & (np.minimum(abs(x.real), abs(x.imag)) < np.finfo(x.dtype).tiny)
    severity: edge
    max_error: 1.0e-6
    category: extreme_input
    reason: At zero and at infinity, complex exp, sinh, cosh and atanh lose the sign of a zero part.
    proof: |
      got, right = jnp.exp(np.complex64(complex(0, -0.0))), complex(1, -0.0)
  - op: [acos, asin, asinh]
    dtype: complex
    check: reference
    kind: value
    when: np.isnan(x) & ((x.real == 0) | (x.imag == 0))
    severity: edge
    gives: nan
    category: extreme_input
    reason: Where one part is zero and the other NaN, complex acos, asin and asinh give NaN for the part that C99 defines.
    proof: |
      x = complex(0, np.nan)
      got, right = jnp.asin(np.complex64(x)).real, 0
  - op: [acos, asin, acosh, asinh]
    dtype: complex
    check: reference
    kind: value
    when: np.isnan(x) & ~np.isinf(x) & (np.fmax(abs(x.real), abs(x.imag)) > np.finfo(x.dtype).max ** 0.5 / 16)
    severity: edge
    gives: [nan, finite]
    category: extreme_input
    reason: Where one part is huge and the other NaN, complex acos, asin, acosh and asinh give a number for a part that depends on the NaN.
    proof: |
      got, right = jnp.acosh(np.complex64(complex(1e35, np.nan))).real, np.nan
  - op: [atan, atanh]
    dtype: complex
    check: reference
    kind: value
    when: np.isnan(x)
    severity: edge
    gives: [nan, finite]
    category: extreme_input
    reason: Complex atan and atanh give ±π/2 for a part that depends on a NaN.
    proof: |
      got, right = jnp.atanh(np.complex64(complex(2, np.nan))).imag, np.nan
  - op: atan
    dtype: complex
    check: reference
    kind: value
    when: (abs(x.imag) == 1) & (x.real != 0) & (abs(x.real) < 2 * np.finfo(x.dtype).tiny ** 0.5)
    severity: edge
    gives: inf
    category: extreme_input
    reason: &poles Beside their poles, complex atan and atanh square the distance, which underflows.
    proof: &pole |
      got, right = jnp.atanh(np.complex64(1 + 1e-30j)).real, np.log(2e30) / 2
  - op: atanh
    dtype: complex
    check: reference
    kind: value
    when: (abs(x.real) == 1) & (x.imag != 0) & (abs(x.imag) < 2 * np.finfo(x.dtype).tiny ** 0.5)
    severity: edge
    gives: inf
    category: extreme_input
    reason: *poles
    proof: *pole
  - op: [acos, acosh]
    dtype: complex
    check: reference
    kind: value
    when: (abs(x.real) == 1) & (x.imag != 0) & (abs(x.imag) < 2 * np.finfo(x.dtype).tiny)
    severity: edge
    max_error: 1.0e-17
    category: extreme_input
    reason: Beside a branch point, complex acos and acosh halve the distance to it, which is flushed, and so lose its root.
    proof: |
      got, right = jnp.acosh(np.complex64(1 + 2e-38j)), cmath.acosh(1 + 2e-38j)
  - op: log1p
    dtype: complex
    check: reference
    kind: value
    when: (x.real == -1) & (x.imag != 0) & (abs(x.imag) < 2 * np.finfo(x.dtype).tiny ** 0.5)
    severity: edge
    gives: inf
    category: extreme_input
    reason: Beside -1, complex log1p squares the imaginary part, which underflows.
    proof: |
      got, right = jnp.log1p(np.complex64(-1 + 1e-21j)).real, np.log(1e-21)
  - op: [sin, cos]
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: np.isfinite(x) & (abs(x.imag) >= np.log(np.finfo(x.dtype).max))
    severity: wrong
    gives: [nan, inf]
    category: extreme_input
    reason: Complex sin and cos overflow with exp of the imaginary part, though the result is in range.
    proof: |
      got, right = jnp.cos(np.complex64(89j)).real, np.cosh(89.0)
  - op: [expm1, sinh, cosh]
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: np.isfinite(x) & (abs(x.real) >= np.log(np.finfo(x.dtype).max))
    severity: wrong
    gives: [nan, inf]
    category: extreme_input
    reason: Complex expm1 overflows with exp of the real part, though the result is in range.
    proof: |
      got, right = jnp.expm1(np.complex64(88.9 + 0.8j)), cmath.exp(88.9 + 0.8j)
  - op: [sinh, cosh]
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: abs(x.real) < 0.25
    severity: precision
    max_error: 2.0e-6
    category: bug
    reason: Complex sinh and cosh subtract exp(-x) from exp(x), which cancels for a small real part.
    proof: |
      got, right = jnp.sinh(np.complex64(1e-10)), 1e-10
  - op: expm1
    dtype: complex
    check: reference
    kind: value
    when: (abs(x.imag) > 6) & (abs(np.exp(x) - 1) < 0.25)
    severity: precision
    max_error: 1.0e-6
    category: last_digits
    reason: Complex expm1 takes cos(y) - 1, which cancels near multiples of 2π.
    proof: |
      x = np.complex64(6.2834j)
      got, right = jnp.expm1(x), complex(mpmath.expm1(complex(x)))
  - op: pow
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: |
      logs, limits = np.log(x1.astype(complex)), np.finfo(x1.dtype)
      exponents = np.maximum(abs(x2.real * logs.real) + abs(logs.real), abs(x2.imag * logs.imag))
      return (x1 != 0) & (exponents > -np.log(limits.tiny) - 1)
    severity: wrong
    gives: [nan, inf, zero]
    category: extreme_input
    reason: Complex pow multiplies |x|^a by exp(-b·arg x), either of which may leave the range though the result does not.
    proof: |
      got, right = jnp.pow(np.complex64(-3), np.complex64(30 + 30j)), (-3) ** (30 + 30j)
  - op: pow
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: (abs(x2) > 4) & (abs(np.log(abs(x1))) < 0.5)
    severity: precision
    worst: 1.0e+4
    max_error: 2.0e-3
    category: last_digits
    reason: Complex pow takes the logarithm of the rounded modulus, and a large exponent magnifies that error.
    proof: |
      x1, x2 = np.complex64(1 + 0.005428358j), np.complex64(88.922844j)
      got, right = jnp.pow(x1, x2), complex(x1) ** complex(x2)
  - op: sign
    dtype: complex
    check: reference
    kind: value
    when: np.isfinite(x) & np.isinf(abs(x))
    severity: edge
    gives: zero
    category: extreme_input
    reason: Complex sign is 0 where the modulus overflows.
    proof: |
      got, right = jnp.sign(np.complex64(3e38 + 3e38j)), (1 + 1j) / 2**0.5
