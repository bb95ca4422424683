# Where PyTorch itself departs from the specs, on the CPU. A test runs each proof.
limits:
  # MKL corrupts the heap on the others, as `known` shows. The process may die much later, so no verdict would be sound.
  fftn: &dense
    device: cpu
    require:
      - |
        along = [axis % x.ndim for axis in axes or range(x.ndim)]
        is_adjacent = x.ndim - 1 in along and x.strides[-1] == x.itemsize and x.shape[-1] > 1 and 1 not in (s or ())
        return len(along) < 2 or max(*x.shape, *(s or ())) <= 64 or is_adjacent
  ifftn: *dense
  rfftn: *dense  # whose gradient is an fftn
  irfftn:  # which starts with an ifftn along all axes but one
    device: cpu
    require: ["len(axes or x.shape) < 3 or max(*x.shape, *(s or ())) <= 64"]
  matmul_integer: {require: [a.ndim == b.ndim == 2, b.dtype == np.int8, a_zero_point is None, b_zero_point is None]}
  qlinear_matmul: {require: [b.ndim == 2, b.dtype == np.int8, a_scale.ndim == 0]}
  thresholded_relu: {require: [not np.isnan(x).any()]}  # threshold replaces x where x <= threshold, and so keeps NaN
  lp_normalization:  # normalize divides by eps where the sum of squares underflows
    require:
      - |
        if p == 1 or not -x.ndim <= axis < x.ndim:
            return True
        peak = abs(x.astype(float)).max(axis, initial=0)
        return not np.any((peak > 0) & (peak < 2.0 ** (-532 if x.itemsize == 8 else -70)))
known:
  # Elementwise
  - op: sign
    dtype: float
    check: reference
    kind: value
    when: np.isnan(x)
    gives: zero
    severity: edge
    category: bug
    reason: sign gives 0 for NaN.
    proof: |
      got, right = torch.sign(torch.tensor([np.nan])), np.nan
  - op: remainder
    dtype: float
    check: reference
    kind: value
    when: (np.fmod(x1, x2) == 0) & (np.signbit(x1) != np.signbit(x2))
    gives: zero
    severity: edge
    category: bug
    reason: A remainder of zero has the sign of the dividend, not of the divisor.
    proof: |
      got, right = torch.remainder(torch.tensor([0.0]), torch.tensor([-2.0])), 0.0 % -2.0
  - op: [fmod, remainder]
    dtype: [bfloat16, float32, float64]
    device: cpu
    check: reference
    kind: value
    when: abs(x1.astype(np.longdouble) / x2.astype(np.longdouble)) > (1e300 if x1.dtype == np.float64 else 1e38)
    gives: nan
    severity: edge
    category: extreme_input
    reason: The vector path of fmod and remainder gives NaN where the quotient overflows.
    proof: |
      # processor: X86_V3
      got, right = torch.fmod(torch.full((32,), 2.0**127), torch.full((32,), 0.25)), 0
  - op: [sinh, cosh]
    dtype: [bfloat16, float64]
    device: cpu
    check: [reference, gradient]
    kind: value
    when: np.isinf(np.exp(abs(x))) & (abs(x) < (711 if x.dtype == np.float64 else 90))
    gives: inf
    severity: edge
    category: extreme_input
    reason: The vector path of sinh and cosh overflows with exp(x), though the result is half of that.
    proof: |
      # processor: X86_V3
      got, right = torch.cosh(torch.full((64,), 710.0, dtype=torch.float64)), math.cosh(710)
  - op: [asinh, acosh]
    dtype: float
    check: gradient
    kind: value
    when: np.isfinite(x) & np.isinf(x * x)
    gives: zero
    severity: precision
    category: extreme_input
    reason: The gradients of asinh and acosh square x, and are zero where the square overflows.
    proof: |
      x = torch.tensor([300.0], dtype=torch.float16, requires_grad=True)
      torch.asinh(x).backward()
      got, right = x.grad, 1 / math.hypot(300, 1)
  - op: erf
    dtype: [float16, bfloat16]
    device: cpu
    check: reference
    kind: value
    when: (x != 0) & (abs(x) < 1e-3)
    max_error: 2.0e-6
    severity: precision
    category: last_digits
    reason: In 16 bits, erf is only accurate to 1e-7, and so has no right digit near zero.
    proof: |
      # processor: X86_V3
      got, right = torch.erf(torch.full((64,), 2.0**-30, dtype=torch.bfloat16)), math.erf(2.0**-30)
  - op: [multiply, matmul, vecdot, outer]
    dtype: float16
    check: gradient
    kind: value
    passes_with: &half [narrow_range, flush_subnormals, narrow_accumulator]
    severity: precision
    category: extreme_input
    reason: The gradient of a broadcast factor holds its terms in float16, and they may overflow though their sum does not.
    proof: |
      x = torch.ones(1, dtype=torch.float16, requires_grad=True)
      (x * torch.tensor([6e4, -6e4]).half()).backward(torch.full((2,), 2.0).half())
      got, right = x.grad, 0
  - op: lerp
    dtype: float16
    check: gradient
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: The gradient of lerp holds its terms in float16, and they may leave the range though the result does not.
    proof: |
      end, weight = torch.tensor([49152.0]).half(), torch.zeros(1).half().requires_grad_()
      (torch.lerp(-end, end, weight) / 4).backward()
      got, right = weight.grad, 24576
  - op: atan
    dtype: float16
    check: gradient
    kind: value
    when: np.isfinite(x) & np.isinf(x * x)
    gives: zero
    severity: edge
    category: extreme_input
    reason: The gradient of atan squares x in float16, and is zero where the square overflows.
    proof: |
      x = torch.tensor([300.0], dtype=torch.float16, requires_grad=True)
      torch.atan(x).backward()
      got, right = x.grad, 1 / (1 + 300**2)
  - &atan2_range
    op: atan2
    dtype: float16
    check: gradient
    kind: value
    when: |
      norm = np.hypot(x1, x2)
      return (norm > 127) | (norm < 8e-3) | (x1 != 0) & (abs(x1) < 2.5e-4) | (x2 != 0) & (abs(x2) < 2.5e-4)
    max_error: 0.08
    severity: precision
    category: extreme_input
    reason: The gradient of atan2 holds the sum of squares in float16, where it leaves the range.
    proof: |
      x = torch.tensor([300.0], dtype=torch.float16, requires_grad=True)
      torch.atan2(x, x.detach()).backward()
      got, right = x.grad, 1 / 600
  - <<: *atan2_range
    when: (np.hypot(x1, x2) > 255) | (np.hypot(x1, x2) < 4e-3)
    gives: [nan, inf, zero]
  - &hypot_range
    op: hypot
    dtype: float16
    check: gradient
    kind: value
    when: (abs(x1) > 32000) | (abs(x2) > 32000)
    gives: [nan, inf]
    severity: edge
    category: extreme_input
    reason: The gradient of hypot holds dy·x in float16, where it leaves the range.
    proof: |
      x = torch.tensor([6e4], dtype=torch.float16, requires_grad=True)
      torch.hypot(x, torch.zeros(1).half()).backward(torch.tensor([2.0]).half())
      got, right = x.grad, 2
  - <<: *hypot_range
    when: (x1 != 0) & (abs(x1) < 2.5e-4) | (x2 != 0) & (abs(x2) < 2.5e-4)
    gives: []
    max_error: 2
  - op: cube
    dtype: float16
    check: gradient
    kind: value
    when: (abs(x) > 147) | (x != 0) & (abs(x) < 8e-3)
    gives: inf
    worst: 16
    severity: precision
    category: extreme_input
    reason: &slope_of_a_power The gradient of a power holds the slope in float16, where it may leave the range before dy scales it.
    proof: &cube_overflows |
      x = torch.tensor([256.0], dtype=torch.float16, requires_grad=True)
      (x**3).backward(torch.tensor([0.25]).half())
      got, right = x.grad, 3 * 256**2 / 4
  - op: pow
    dtype: float16
    check: gradient
    kind: value
    when: |
      x, p = abs(x1.astype(float)), x2.astype(float)
      slopes = np.array([x ** (p - 1), abs(p) * x ** (p - 1), abs(x**p * np.log(x))])
      return np.any((slopes > 32000) | (slopes > 0) & (slopes < 6.2e-5), 0)
    gives: [nan, inf]
    max_error: 0.005
    severity: precision
    category: extreme_input
    reason: *slope_of_a_power
    proof: *cube_overflows
  - op: [reciprocal, rsqrt]
    dtype: float16
    check: gradient
    kind: value
    when: (x != 0) & (abs(x) < 4e-3)
    gives: inf
    severity: precision
    category: extreme_input
    reason: *slope_of_a_power
    proof: *cube_overflows
  - op: divide
    dtype: float16
    check: gradient
    kind: value
    when: |
      quotient = abs(x1.astype(float) / x2)
      return (quotient / abs(x2) > 32000) | (quotient > 65504) | (quotient > 0) & (quotient < 6.2e-5) | (abs(x2) < 3.1e-5)
    gives: [nan, inf]
    max_error: 0.001
    severity: precision
    category: extreme_input
    reason: The gradient of a quotient holds x1/x2² in float16, where it may leave the range before dy scales it.
    proof: |
      x = torch.tensor([2.0**-8], dtype=torch.float16, requires_grad=True)
      (torch.ones(1).half() / x).backward(torch.tensor([0.25]).half())
      got, right = x.grad, -(2.0**14)
  - op: [fmod, remainder]
    dtype: float16
    check: gradient
    kind: value
    output: dx2
    when: abs(x1.astype(float) / x2) > 32000
    gives: [nan, inf]
    severity: precision
    category: extreme_input
    reason: The gradients of fmod and remainder hold the quotient in float16, where it may overflow before dy scales it.
    proof: |
      x = torch.tensor([2.0**-7], dtype=torch.float16, requires_grad=True)
      (torch.fmod(torch.tensor([1024.0]).half(), x) / 4).backward()
      got, right = x.grad, -(2.0**15)
  - op: exp2
    dtype: float16
    check: gradient
    kind: value
    when: (x > 14.9) & (x < 16)
    gives: inf
    severity: edge
    category: extreme_input
    reason: The gradient of exp2 holds dy·y in float16, where it may overflow before log(2) scales it.
    proof: |
      x = torch.tensor([15.0], dtype=torch.float16, requires_grad=True)
      torch.exp2(x).backward(torch.tensor([2.0]).half())
      got, right = x.grad, 2**16 * math.log(2)
  - op: log10
    dtype: float16
    check: gradient
    kind: value
    when: np.isfinite(x) & (abs(x) > 28000)
    gives: zero
    severity: edge
    category: extreme_input
    reason: The gradient of log10 holds x·log(10) in float16, and is zero where that overflows.
    proof: |
      x = torch.tensor([32768.0], dtype=torch.float16, requires_grad=True)
      torch.log10(x).backward()
      got, right = x.grad, 1 / (32768 * math.log(10))
  - op: logaddexp
    dtype: float16
    check: gradient
    kind: value
    when: (abs(x1.astype(float) - x2) > 11) & (abs(x1.astype(float) - x2) < 18)
    max_error: 0.01
    severity: precision
    category: last_digits
    reason: The gradient of logaddexp holds exp(x2 − x1) in float16, and is zero where that overflows.
    proof: |
      x = torch.zeros(1, dtype=torch.float16, requires_grad=True)
      torch.logaddexp(x, torch.tensor([11.5]).half()).backward()
      got, right = x.grad, 1 / (1 + math.exp(11.5))
  - op: [add, subtract]
    dtype: complex
    check: reference
    kind: value
    when: ~np.isfinite(x2)
    gives: nan
    severity: edge
    category: bug
    reason: add and sub multiply the second operand by a complex alpha of ±1, so an infinite or NaN part spoils the other.
    proof: |
      got, right = (torch.tensor([1 + 0j]) - torch.tensor([complex("inf")])).imag, 0
  - op: [add, subtract]
    dtype: complex
    check: reference
    kind: value
    when: |
      real, imag = ((part(x1) == 0) & np.signbit(part(x1)) & (part(x2) == 0) for part in (np.real, np.imag))
      return real | imag
    gives: inf  # the other part may overflow
    max_error: 5.0e-7  # the rounding of the other part
    severity: precision
    category: last_digits
    reason: add and sub multiply the second operand by a complex alpha of ±1, which changes the sign of a zero part.
    proof: |
      got, right = torch.tensor([complex(1, -0.0)]) - torch.tensor([0j]), complex(1, -0.0) - 0j
  - op: negative
    dtype: complex
    device: cpu
    check: reference
    kind: value
    when: (x.real == 0) | (x.imag == 0)
    max_error: 0
    severity: edge
    category: bug
    reason: The vector path of a complex neg computes 0 − x, which leaves a part of +0 positive.
    proof: |
      # processor: X86_V3
      got, right = (-torch.zeros(64, dtype=torch.complex64))[0], -0j
  - op: expm1
    dtype: complex
    check: reference
    kind: value
    when: ~np.isfinite(x) | (x.real >= np.log(np.finfo(x.dtype).max))
    gives: [nan, inf]
    severity: edge
    category: extreme_input
    reason: A complex expm1 multiplies exp of the real part by a sine and a cosine, with no care for infinities or overflow.
    proof: |
      got, right = torch.expm1(torch.tensor([complex("inf")])).imag, 0
  - op: log1p
    dtype: complex
    check: reference
    kind: value
    when: (abs(x.real) < np.finfo(x.dtype).eps) & (x.imag != 0) & (abs(x.imag) < np.finfo(x.dtype).tiny)
    gives: nan
    severity: edge
    category: extreme_input
    reason: A complex log1p divides by (1 + x) − 1, and gives NaN where that is subnormal.
    proof: |
      got, right = torch.log1p(torch.tensor([2e-13 - 3e-44j])).real, 2e-13
  - op: sign
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: np.isfinite(x) & np.isinf(abs(x))
    gives: zero
    severity: edge
    category: extreme_input
    reason: sgn divides by the modulus, and gives zero where that overflows.
    proof: |
      got, right = torch.sgn(torch.tensor([3e38 + 3e38j])).real, 0.5**0.5
  - op: log1p
    dtype: complex
    check: reference
    kind: value
    when: ~(abs(x) < np.finfo(x.dtype).max / 2)
    gives: nan
    severity: edge
    category: extreme_input
    reason: A complex log1p scales log(1 + x) by x / ((1 + x) − 1), which is NaN at an infinity.
    proof: |
      got, right = torch.log1p(torch.tensor([complex(1.4151231, float("-inf"))])).real, float("inf")
  - op: acos
    dtype: complex128
    device: cpu
    check: reference
    kind: value
    when: x == 0
    max_error: 1.0e-15
    severity: precision
    category: last_digits
    reason: The vector path of a complex acos computes π/2 − asin(x), which gives a zero imaginary part the wrong sign.
    proof: |
      # processor: X86_V3
      got, right = torch.acos(torch.zeros(64, dtype=torch.complex128))[0], cmath.acos(0j)
  - op: acos
    dtype: complex128
    device: cpu
    check: reference
    kind: value
    when: abs(x - 1) < 0.125
    max_error: 2.0e-15
    severity: precision
    category: last_digits
    reason: The vector path of a complex acos computes π/2 − asin(x), which cancels near 1.
    proof: |
      # processor: X86_V3
      got, right = torch.acos(torch.full((64,), 1 + 1e-40j, dtype=torch.complex128)).real[0], 1e-20

  # Special functions
  - op: lgamma
    dtype: [bfloat16, float32, float64]
    device: cpu
    check: reference
    kind: value
    when: x > (2.5e305 if x.dtype == np.float64 else 4e36)
    gives: inf
    severity: edge
    category: extreme_input
    reason: lgamma overflows a little before its result does.
    proof: |
      # processor: X86_V3
      got, right = torch.lgamma(torch.full((32,), 4.05e36)), math.lgamma(4.05e36)
  - op: digamma
    check: gradient
    kind: value
    when: x < (-1e13 if x.dtype == np.float64 else -1e4)
    gives: inf
    max_error: 1.0e+4  # it divides by the square of that sine
    severity: edge
    category: extreme_input
    reason: trigamma takes the sine of πx without first reducing x.
    proof: |
      got, right = torch.polygamma(1, torch.tensor([-3832726.75])), 2 * np.pi**2
  - op: digamma
    dtype: float64
    check: gradient
    kind: value
    when: abs(x) < 100
    worst: 1.0e+6
    severity: precision
    category: last_digits
    reason: trigamma's series is cut short, at about nine digits.
    proof: |
      got, right = torch.polygamma(1, torch.ones(1, dtype=torch.float64)), np.pi**2 / 6
  - op: [lgamma, digamma]
    dtype: float16
    check: gradient
    kind: value
    when: (x < 0.5) & (abs(x - np.rint(x)) < 4e-3)
    gives: inf
    severity: precision
    category: extreme_input
    reason: Beside a pole, the slope of lgamma or digamma overflows float16 before it is multiplied by dy.
    proof: |
      x = torch.tensor([2.0**-17], dtype=torch.float16, requires_grad=True)
      (torch.lgamma(x) / 4).backward()
      got, right = x.grad, -(2.0**15)
  - op: sinc
    dtype: float16
    check: gradient
    kind: value
    when: (abs(x) > 144) | (abs(x) < 5e-3)
    gives: [nan, inf]
    max_error: 0.02
    severity: precision
    category: extreme_input
    reason: The gradient of sinc holds πx and πx² in float16, where they leave its range.
    proof: |
      x = torch.tensor([30000.0], dtype=torch.float16, requires_grad=True)
      torch.sinc(x).backward()
      got, right = x.grad, 1 / 30000
  - &xlogy_range
    op: xlogy
    dtype: float16
    check: gradient
    kind: value
    output: dx2
    when: abs(x1) > 32000
    gives: [nan, inf]
    severity: edge
    category: extreme_input
    reason: The gradient of xlogy holds dy·x1 in float16, where it leaves its range before it is divided by x2.
    proof: |
      x = torch.tensor([2.0**-24], dtype=torch.float16, requires_grad=True)
      (torch.xlogy(x.detach(), x) * 0.75).backward()
      got, right = x.grad, 0.75
  - <<: *xlogy_range
    when: (x1 != 0) & (abs(x1) < 2.5e-4)
    max_error: 1
  - &logit_eps
    op: logit
    dtype: float16
    check: reference
    kind: value
    when: eps is not None and eps < 6.2e-5 and x < 6.2e-5
    max_error: 0.01
    severity: precision
    category: last_digits
    reason: logit rounds eps to float16, where a small one loses its digits.
    proof: |
      got, right = torch.logit(torch.zeros(1).half(), 1e-8), math.log(1e-8)
  - <<: *logit_eps  # x is on the other side of the rounded eps
    check: gradient
    when: eps is not None and eps < 6.2e-5 and abs(x.astype(float) - eps) < 6e-8
    gives: [inf, zero]
    severity: edge

  # Activations
  - op: gelu
    dtype: [float16, bfloat16, float32]
    device: cpu
    check: reference
    kind: value
    when: approximate == "none" and x.astype(float) > 1e38
    gives: [nan, inf]
    severity: edge
    category: bug
    reason: With two or more elements, gelu of infinity is NaN, and of the largest values infinite.
    proof: |
      # processor: X86_V4
      got, right = F.gelu(torch.full((2,), np.inf)), np.inf
  - op: hard_swish
    dtype: [bfloat16, float32, float64]
    check: reference
    kind: value
    when: x > (2.9e307 if x.dtype == np.float64 else 5.6e37)
    gives: inf
    severity: edge
    category: extreme_input
    reason: hardswish multiplies by 6 before it divides by 6, which overflows.
    proof: |
      got, right = F.hardswish(torch.tensor([1.7e38])), 1.7e38
  - op: celu
    dtype: float64
    check: gradient
    kind: value
    when: float(np.float32(alpha)) != alpha and x <= 0
    worst: 2.5e+8
    severity: precision
    category: last_digits
    reason: The gradient of celu rounds alpha to float32.
    proof: |
      x = torch.tensor([-1e-30], dtype=torch.float64, requires_grad=True)
      F.celu(x, 0.01).backward()
      got, right = x.grad, 1
  - op: hard_sigmoid
    dtype: float64
    check: gradient
    kind: value
    when: abs(x) <= 3
    worst: 2.0e+8
    severity: precision
    category: last_digits
    reason: The gradient of hardsigmoid has 1/6 in float32.
    proof: |
      x = torch.zeros(1, dtype=torch.float64, requires_grad=True)
      F.hardsigmoid(x).backward()
      got, right = x.grad, 1 / 6
  - op: log_softmax
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: x.shape[axis] > 65504
    passes_with: narrow_range
    severity: precision
    category: bug
    reason: log_softmax stores the sum of exponentials in float16, where it overflows.
    proof: |
      got, right = torch.log_softmax(torch.zeros(70000, dtype=torch.float16), 0), -np.log(70000)
  - op: softmax
    check: inference
    kind: value
    code: accepted_invalid
    when: not -x.ndim <= axis < x.ndim
    severity: validation
    category: bug
    reason: On meta tensors, softmax accepts an axis out of range; on the CPU it raises.
    proof: |
      got, right = torch.empty(2, 3, device="meta").softmax(2).shape, "an error"

  # Reductions
  - &product_range
    op: [prod, cumulative_prod]
    check: gradient
    kind: value
    when: |
      reach = {"float16": 13, "float64": 1020, "complex128": 1020}.get(x.dtype.name, 124)  # in powers of two
      exponents = np.log2(np.where(x == 0, 1, abs(x)).astype(float))
      return np.maximum(*(side.clip(0).sum(axis, keepdims=True) for side in (exponents, -exponents))) > reach
    gives: [nan, inf, zero]
    max_error: 2
    severity: edge
    category: extreme_input
    reason: The gradient of a product is the result divided by the element, and the result may leave the range.
    proof: |
      x = torch.tensor([1e-30, 1e-30], requires_grad=True)
      x.prod().backward()
      got, right = x.grad, 1e-30
  - <<: *product_range  # the product of some consecutive elements leaves the range
    when: |
      reach = {"float16": 13, "float64": 1020, "complex128": 1020}.get(x.dtype.name, 124)
      along = np.ravel(axis)[0] if x.ndim and np.size(axis) == 1 else None
      sums = np.log2(np.where(x == 0, 1, abs(x)).astype(float)).cumsum(along)
      return sums.max(along, keepdims=True, initial=0) - sums.min(along, keepdims=True, initial=0) > reach
    severity: wrong
  - op: prod
    dtype: [float16, bfloat16]
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: bug
    reason: prod holds its running product in 16 bits.
    proof: |
      got, right = torch.full((1000,), 1 + 2**-10, dtype=torch.float16).prod(), (1 + 2**-10) ** 1000
  - &norm_range
    op: vector_norm
    check: [reference, gradient]
    kind: value
    when: |
      reach = {"float16": 13, "float64": 1020, "complex128": 1020}.get(x.dtype.name, 124)  # in powers of two
      exponents = np.log2(np.where(np.isfinite(x) & (x != 0), abs(x), 1).astype(float)) * (abs(ord) + (ord < 0))
      is_outside = abs(exponents) + np.log2(max(x.size, 1)) > reach
      return ord not in (0, 1, inf, -inf) and is_outside.any(axis, keepdims=True)
    gives: [nan, inf, zero]
    max_error: 2
    severity: edge
    category: extreme_input
    reason: A norm's powers are not scaled, and so leave the range though the norm does not.
    proof: |
      got, right = torch.linalg.vector_norm(torch.tensor([3e20, 4e20])), 5e20
  - <<: *norm_range
    dtype: float16
    passes_with: *half
    severity: precision
  - op: vector_norm
    check: inference
    kind: exception
    when: x.size == 0 and (ord < 0 or ord == inf)
    severity: edge
    category: bug
    reason: On meta tensors, vector_norm refuses an empty batch for an order with no identity; on the CPU it does not.
    proof: |
      # raises: this dimension is empty
      torch.linalg.vector_norm(torch.empty(0, 2, device="meta"), np.inf, -1)
  - op: logsumexp
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: np.prod(x.shape if axis is None else np.take(x.shape, axis)) > 65504
    gives: [inf, zero]
    passes_with: narrow_range
    severity: precision
    category: bug
    reason: logsumexp stores the sum of exponentials in float16, where it overflows.
    proof: |
      got, right = torch.logsumexp(torch.zeros(70000, dtype=torch.float16), 0), math.log(70000)
  - op: diff
    dtype: float16
    check: reference
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: diff holds the lower differences in float16, and they may overflow though the result does not.
    proof: |
      got, right = torch.diff(torch.tensor([-49152, 32768, 65504], dtype=torch.float16), 2), -49184
  - &std_range
    op: std
    dtype: float16
    check: gradient
    kind: value
    when: |
      count = np.prod(x.shape if axis is None else np.take(x.shape, axis))
      return np.std(x.astype(float), axis, keepdims=True) * count > 2000
    gives: [nan, inf]
    max_error: 0.25
    severity: precision
    category: extreme_input
    reason: The gradient of std holds dy/(N·std) in float16, where it leaves the range.
    proof: |
      x = torch.tensor([-40000, 40000], dtype=torch.float16, requires_grad=True)
      x.std(correction=0).backward()
      got, right = x.grad, [-0.5, 0.5]
  - <<: *std_range  # dy/(N·std) has at most a few bits
    when: |
      count = np.prod(x.shape if axis is None else np.take(x.shape, axis))
      spread = np.std(x.astype(float), axis, keepdims=True)
      return (spread * count > 2**19) | (spread > 16000) | (spread < 6.2e-5)
    max_error: 2
  - op: diff
    dtype: complex
    check: reference
    kind: value
    when: |
      values = np.concatenate([t.ravel() for t in (prepend, x, append) if t is not None])
      parts = np.append(values.real, values.imag)
      return np.any(~(abs(parts) < np.finfo(x.dtype).max / 2**n) | (parts == 0) & np.signbit(parts))
    gives: [nan, inf]
    max_error: 1.0e-5  # the rounding of the other part
    severity: precision
    category: extreme_input
    reason: diff subtracts with a complex alpha, so an infinite or NaN part spoils the other, and a zero loses its sign.
    proof: |
      got, right = torch.diff(torch.tensor([complex("inf"), 1])).imag, 0

  # Searching and sorting
  - op: isin
    check: reference
    kind: exception
    when: not x2.flags.c_contiguous
    severity: wrong
    category: bug
    reason: isin calls view on the test elements, which raises if they are not contiguous.
    proof: |
      # raises: view size is not compatible
      torch.isin(torch.ones(1), torch.ones(2, 2).T)
  - op: [sort, argsort]
    check: inference
    kind: value
    code: accepted_invalid
    when: not -x.ndim <= axis < x.ndim
    severity: validation
    category: bug
    reason: On meta tensors, sort accepts an axis out of range; on the CPU it raises.
    proof: |
      got, right = torch.empty(2, 3, device="meta").sort(dim=2, stable=True).values.shape, "an error"

  # Shapes
  - op: tile
    dtype: [float16, bfloat16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: The gradient of tile rounds its running sum to 16 bits between axes.
    proof: |
      x = torch.ones(8, dtype=torch.bfloat16, requires_grad=True)
      x.tile(2, 2).backward(torch.tensor([[512, 1], [1, -512]]).bfloat16().repeat_interleave(8, 1))
      got, right = x.grad[0], 2

  # Indexing
  - op: scatter_elements
    check: gradient
    kind: value
    when: |
      logs = abs(np.log(abs(np.append(x, updates).astype(float)) + (np.append(x, updates) == 0)))
      most = np.unique(indices % max(x.shape[axis], 1), return_counts=True)[1].max(initial=0) + 1
      return reduction == "mul" and not np.sort(logs)[-most:].sum() < (9 if x.dtype == np.float16 else 80)
    gives: [nan, inf, zero]
    max_error: 2
    severity: precision
    category: extreme_input
    reason: The gradient of scatter_reduce's product is the result divided by the element, and the result may leave the range.
    proof: |
      x = torch.tensor([1e-30], requires_grad=True)
      x.scatter_reduce(0, torch.tensor([0]), torch.tensor([1e-30]), "prod").backward()
      got, right = x.grad, 1e-30
  - op: embedding
    dtype: [float16, bfloat16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: bug
    reason: The gradient of embedding adds up the rows of a repeated index in 16 bits.
    proof: |
      table = torch.zeros(1, 1, dtype=torch.bfloat16, requires_grad=True)
      F.embedding(torch.zeros(4096, dtype=torch.int64), table).sum().backward()
      got, right = table.grad, 4096
  - op: [take, repeat_by]
    dtype: [float16, bfloat16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: The gradient of index_select adds up the slices of a repeated index in 16 bits.
    proof: |
      x = torch.zeros(1, dtype=torch.float16, requires_grad=True)
      x.index_select(0, torch.zeros(4096, dtype=torch.int64)).sum().backward()
      got, right = x.grad, 4096
  - op: gather_nd
    dtype: [float16, bfloat16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: The gradient of indexing adds up the elements of a repeated index in 16 bits.
    proof: |
      x = torch.zeros(1, dtype=torch.float16, requires_grad=True)
      x[torch.zeros(4096, dtype=torch.int64)].sum().backward()
      got, right = x.grad, 4096
  - op: scatter_nd
    dtype: [float16, bfloat16]
    check: reference
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: index_put adds up the updates of a repeated index in 16 bits.
    proof: |
      ones = torch.ones(4096, dtype=torch.bfloat16)
      got, right = ones[:1].index_put([torch.zeros(4096, dtype=torch.int64)], ones, True).float(), 4097

  # Products
  - op: [vecdot, tensordot]
    dtype: float16
    check: reference
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: vecdot, and a tensordot over all axes, hold their products in float16, and they may leave its range though their sum does not.
    proof: |
      x1, x2 = torch.tensor([[[300, 300]], [[301, -300]]], dtype=torch.float16)
      got, right = torch.linalg.vecdot(x1, x2), 300
  - op: cross
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: cross holds its products in float16, and they may overflow though their difference does not.
    proof: |
      x1, x2 = torch.tensor([[0, 300, 300], [0, 300, 301]], dtype=torch.float16)
      got, right = torch.linalg.cross(x1, x2), [300, 0, 0]
  - op: einsum
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: einsum holds partial products and sums in float16, and they may leave its range though the result does not.
    proof: |
      x = torch.tensor([300], dtype=torch.float16)
      got, right = torch.einsum("i,i,i->i", x, x, x / 38400), 703.125
  - op: einsum
    dtype: [int8, int16, int32, uint]
    check: [reference, inference]
    kind: exception
    when: |
      terms, _, output = equation.partition("->")
      summed = [label for label in terms if label.isalpha() and (label not in output if "->" in equation else terms.count(label) > 1)]
      return len(operands) > 1 and any(sum(label in term for term in terms.split(",")) == 1 for label in summed)
    severity: wrong
    category: bug
    reason: einsum sums an axis that only one operand has into int64, and then refuses to multiply that by the others.
    proof: |
      # raises: expected scalar type
      torch.einsum("ij,jk->", torch.ones(2, 2, dtype=torch.int32), torch.ones(2, 1, dtype=torch.int32))
  - op: [fc, gemm]
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: linear and addmm may store a product in float16, where it overflows, before they scale it or add the bias.
    proof: |
      a, b = torch.zeros(1, 1).half().requires_grad_(), torch.full((1, 1), 40000.0).half()
      (2 * torch.addmm(a.detach(), a, b, alpha=0.25)).backward()
      got, right = a.grad, 20000

  # Linear algebra
  - op: det
    check: gradient
    kind: value
    when: |
      if x.shape[-1] < 2 or not x.size:
          return False
      scaled = np.nan_to_num(x / np.abs(x).max((-2, -1), keepdims=True).clip(1e-37), posinf=0, neginf=0)
      return np.linalg.cond(scaled)[..., None, None] > 0.01 / np.finfo(x.dtype).eps
    gives: [nan, inf, zero]
    severity: wrong
    category: bug
    reason: Where the determinant comes out as zero, its gradient is zero or NaN instead of the cofactors.
    proof: |
      x = torch.tensor([[1.0, 2], [2, 4]], requires_grad=True)
      got, right = torch.autograd.grad(torch.linalg.det(x), x)[0], [[4, -2], [-2, 1]]
  - op: matrix_norm
    check: [reference, gradient]
    kind: value
    when: |
      limits, peak = np.finfo(x.dtype), np.abs(x).max((-2, -1), keepdims=True, initial=0)
      return ord == "fro" and (peak > limits.max**0.5 / 256) | (peak > 0) & (peak < limits.tiny**0.5 * 256)
    gives: [nan, inf, zero]
    max_error: 2
    severity: edge
    category: extreme_input
    reason: The Frobenius norm squares without scaling, and so overflows or underflows though the norm does not.
    proof: |
      got, right = torch.linalg.matrix_norm(torch.tensor([[3e25, 4e25]])), 5e25
  - &subnormal_pivot
    op: [det, slogdet]
    check: [reference, gradient]
    kind: value
    when: |
      limits, peaks = np.finfo(x.dtype), np.append(abs(x).max(-1, initial=0), abs(x).max(-2, initial=0))
      # Each step past the rank leaves a pivot that is the rounding error of the one before.
      lacking = np.max(x.shape[-1] - np.linalg.matrix_rank(x)) if x.size and np.isfinite(x).all() else 0
      return np.any((peaks > 0) & (peaks * limits.eps ** max(lacking, 2) < limits.tiny))
    gives: [nan, inf]
    severity: wrong
    category: extreme_input
    reason: A subnormal pivot has an infinite reciprocal, which makes det and slogdet NaN.
    proof: |
      got, right = torch.linalg.det((torch.eye(3) + 1) * 1e-40), 0
  - <<: *subnormal_pivot
    code: property
    gives: []
  - &wide_spectrum
    op: eigvalsh
    dtype: [float64, complex128]
    check: reference
    kind: value
    when: np.any((x != 0) & (abs(x) < 1e-150 * abs(x).max((-2, -1), keepdims=True, initial=0)))
    max_error: 0.1
    severity: edge
    category: extreme_input
    reason: eigvalsh loses digits of the largest eigenvalues where the entries of a matrix span 150 orders of magnitude.
    proof: |
      x = torch.tensor([[0, 1, 0], [1, 0, 2e262], [0, 2e262, 9.4e101]], dtype=torch.float64)
      got, right = torch.linalg.eigvalsh(x)[0], -2e262
  - <<: *wide_spectrum
    op: [eigh, eigvalsh]
    check: [reference, gradient]
    kind: exception
    max_error: null
    reason: eigh may not converge where the entries of a matrix span 150 orders of magnitude.
    proof: |
      # raises: failed to converge
      a, b = -2.3195483868633326e299, 8.191140892331908e57
      torch.linalg.eigh(torch.tensor([[0, a, 0, 0], [a, 0, 0, b], [0, 0, 0, 0], [0, b, 0, 6.6e77]], dtype=torch.float64))
  - &complex_eigh
    op: [eigh, eigvalsh]
    dtype: [complex64, complex128]
    check: [reference, gradient]
    kind: value
    when: |
      sizes = np.abs(x)
      least = np.where(sizes > 0, sizes, np.inf).min((-2, -1), initial=np.inf)
      return x.shape[-1] > 2 and np.any(least < sizes.max((-2, -1), initial=0) * np.finfo(x.dtype).tiny ** 0.5)
    gives: nan
    max_error: 1
    severity: edge
    category: extreme_input
    reason: With complex elements of very different sizes, eigh gives NaN or wrong values, or does not converge.
    proof: |
      x = torch.tensor([[1e22, 0, 0], [0, 0, -1e-36j], [0, 1e-36j, 0]], dtype=torch.complex64)
      got, right = torch.linalg.eigvalsh(x), [-1e-36, 1e-36, 1e22]
  - <<: *complex_eigh
    kind: [value, exception]
    code: [property, exception]
    gives: []
    max_error: null
  - &complex_svd
    op: [svd, svdvals, pinv, matrix_rank]
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: |
      sizes = np.abs(x)
      least = np.where(sizes > 0, sizes, np.inf).min((-2, -1), initial=np.inf)
      return min(x.shape[-2:]) > 1 and np.any(least < sizes.max((-2, -1), initial=0) * np.finfo(x.dtype).tiny ** 0.5)
    gives: nan
    max_error: 1
    severity: edge
    category: extreme_input
    reason: With complex elements of very different sizes, the singular values may be NaN.
    proof: |
      got, right = torch.linalg.svdvals(torch.tensor([[4e31j, -1e20j], [-3e-13j, 0], [0, 0]]))[0], 4e31
  - <<: *complex_svd
    kind: [value, exception]
    code: [property, exception]
    gives: []
    max_error: null
  - &sparse_eig
    op: [eig, eigvals]
    device: cpu
    check: reference
    kind: value
    when: x.shape[-1] > 75 and np.any(np.abs(x).max((-2, -1), initial=0) < np.finfo(x.dtype).eps) and np.any(x == 0)
    gives: zero
    severity: edge
    category: extreme_input
    reason: Past order 75, LAPACK may give zeros for eigenvalues of a tiny sparse matrix, such as a scaled permutation.
    proof: |
      x = np.eye(77)[np.random.default_rng(0).permutation(77)].astype(np.float32) * 2.0**-76
      got, right = torch.linalg.eigvals(torch.from_numpy(x)).abs().min() * 2.0**76, 1
  - <<: *sparse_eig
    code: property
    gives: []
  - op: [eig, eigvals]
    check: [reference, gradient]
    kind: exception
    when: |
      rows = np.abs(x).max(-1, initial=0)
      is_low_rank = x.size > 0 and x.shape[-1] > 12 and np.any(np.linalg.matrix_rank(x) < x.shape[-1] / 2)
      return is_low_rank or np.any((rows > 0) & (rows < rows.max(-1, keepdims=True, initial=0) * np.finfo(x.dtype).tiny ** 0.5))
    severity: wrong
    category: bug
    reason: eig may not converge for a matrix of low rank, such as one of all ones, or one whose rows are of very different sizes.
    proof: |
      # raises: failed to converge
      for others in (1, 1e-250):  # which order fails depends on the processor
          for n in range(3, 60):
              torch.linalg.eigvals(torch.tensor([[1.0] * n] + [[others] * n] * (n - 1), dtype=torch.float64))

  # Fourier transforms
  - &primes
    op: [fft, ifft, rfft, ihfft]
    device: cpu
    check: [reference, gradient]
    kind: value
    when: |
      m = n or x.shape[axis]
      return m > (32 if x.real.itemsize == 8 else 4096) and 30030**20 % m != 0  # it has a prime factor past 13
    worst: 1000
    severity: precision
    category: last_digits
    reason: With AVX-512, MKL's transform may be hundreds of units off if its length has a large prime factor.
    proof: |
      # processor: X86_V4, not AVX512VNNI
      impulse, impulses = torch.eye(2, 6904, dtype=torch.complex64)[1], torch.eye(254, dtype=torch.complex128)
      got = torch.fft.fft(impulse), torch.fft.fft(impulses)
      right = np.exp(-2j * np.pi * np.arange(6904) / 6904), np.fft.fft(np.eye(254))
  - <<: *primes
    op: [irfft, hfft]
    when: |
      m = n or 2 * x.shape[axis] - 2
      return m > (32 if x.real.itemsize == 8 else 4096) and 30030**20 % m != 0
  - <<: *primes
    op: [fftn, ifftn, rfftn]
    when: |
      lengths = [x.shape[a] if not s or s[i] < 0 else s[i] for i, a in enumerate(axes or range(x.ndim))]
      return any(m > (32 if x.real.itemsize == 8 else 4096) and 30030**20 % m for m in lengths)
  - <<: *primes
    op: irfftn
    when: |
      lengths = [x.shape[a] if not s or s[i] < 0 else s[i] for i, a in enumerate(axes or range(x.ndim))]
      lengths[-1] = lengths[-1] if s and s[-1] > 0 else 2 * lengths[-1] - 2
      return any(m > (32 if x.real.itemsize == 8 else 4096) and 30030**20 % m for m in lengths)
  - op: [fftn, ifftn]
    device: cpu
    check: [reference, gradient]
    kind: crash
    when: x.ndim > 1 and max(x.shape) > 64 and min(abs(step) for step in x.strides) > x.itemsize
    severity: crash
    category: bug
    reason: For a few long rows whose elements are not adjacent, MKL's fftn corrupts the heap.
    proof: |
      # processor: X86_V4, not AVX512VNNI
      # crashes
      torch.set_num_threads(1)
      for _ in range(200):
          torch.fft.fftn(torch.randn(2, 8192, dtype=torch.complex64)[:, ::2])
          neighbours = [torch.ones(2**power) for power in range(4, 16)]
  - &real_inverse
    op: [irfft, hfft]
    dtype: complex64
    device: cpu
    check: reference
    kind: value
    when: |
      m = n or 2 * x.shape[axis] - 2
      return m > 8192 and m % 2 == 0 and int(m).bit_count() > 1
    max_error: 0.75
    severity: wrong
    category: bug
    reason: With AVX-512, MKL's irfft of floats is several percent off at many even lengths past 8,192.
    proof: |
      # processor: X86_V4, not AVX512VNNI
      signal = np.random.default_rng(0).standard_normal(70000)
      restored = torch.fft.irfft(torch.from_numpy(np.fft.rfft(signal).astype(np.complex64))).numpy()
      got, right = np.count_nonzero(abs(restored - signal) > 0.01), 0
  - <<: *real_inverse
    op: irfftn
    when: |
      m = s[-1] if s and s[-1] > 0 else 2 * x.shape[axes[-1] if axes else -1] - 2
      return m > 8192 and m % 2 == 0 and int(m).bit_count() > 1

  # Convolutions
  - op: [conv1d, conv2d, conv3d]
    check: inference
    kind: value
    code: accepted_invalid
    when: w.shape[0] % groups != 0
    severity: validation
    category: bug
    reason: On meta tensors, a convolution accepts groups that do not divide the filters; on the CPU it raises.
    proof: |
      x, w = torch.empty(1, 2, 4, device="meta"), torch.empty(3, 1, 1, device="meta")
      got, right = F.conv1d(x, w, groups=2).shape, "an error"
  - op: [conv_transpose1d, conv_transpose2d, conv_transpose3d]
    dtype: [bfloat16, float16]
    device: cpu
    check: reference
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: Where oneDNN has no kernel for the type, a transposed convolution adds up overlapping filters in 16 bits.
    proof: |
      x = torch.ones(1, 1, 32, 32, dtype=torch.bfloat16)
      with torch.backends.mkldnn.flags(enabled=False):
          got, right = F.conv_transpose2d(x, x)[0, 0, 31, 31], 1024
  - op: conv*
    dtype: bfloat16
    device: cpu
    check: reference
    kind: value
    when: not (np.isfinite(x).all() and np.isfinite(w).all())
    gives: nan
    severity: edge
    category: bug
    reason: With AVX-512, oneDNN's bfloat16 convolution multiplies neighbours by zero, so NaN spreads and an infinity becomes NaN.
    proof: |
      # processor: X86_V4, not AVX512VNNI
      torch.set_num_threads(1)
      x = torch.tensor([[[[[1, np.nan]], [[1, 1]]]]], dtype=torch.bfloat16)
      got, right = F.conv3d(x, x.new_ones(1, 1, 2, 1, 1))[0, 0, 0, 0, 0], 2
  - op: [conv2d, conv3d]
    dtype: bfloat16
    device: cpu
    check: gradient
    kind: value
    output: dw
    when: groups > 1 and max(dilation[:-1]) > 1 and not (x.flags.c_contiguous and w.flags.c_contiguous)
    max_error: .inf
    severity: wrong
    category: bug
    reason: For a channels-last input with groups and dilated rows, oneDNN takes the filter's gradient from the wrong memory.
    proof: |
      # processor: AVX512BF16, not AVX512FP16
      # last seen: 2.13.0
      x, w = torch.ones(1, 4, 61, 2).bfloat16().permute(0, 3, 1, 2), torch.zeros(2, 1, 2, 1).bfloat16().requires_grad_()
      F.conv2d(x, w, dilation=3, groups=2).sum().backward()
      got, right = w.grad.flatten(), 61
  - op: [conv1d, conv2d, conv3d]
    dtype: bfloat16
    device: cpu
    check: gradient
    kind: value
    output: dw
    when: x.shape[-1] < stride[-1] and padding[-1] > 0 and not (x.flags.c_contiguous and w.flags.c_contiguous)
    max_error: .inf
    severity: wrong
    category: bug
    reason: For a padded channels-last input narrower than the stride, oneDNN adds unwritten memory to the filter's gradient.
    proof: |
      # processor: AVX512BF16, not AVX512FP16
      # last seen: 2.13.0
      x, w = torch.ones(1, 4, 1, 2).bfloat16().permute(0, 3, 1, 2), torch.zeros(1, 2, 4, 3).bfloat16().requires_grad_()
      for _ in range(8):
          y = F.conv2d(x, w, stride=2, padding=(0, 1))
          [torch.ones(2**power).bfloat16() for power in range(4, 18) for _ in range(8)]  # leaves ones in free memory
          y.sum().backward()
      got, right = bool(w.grad[..., 0].any()), False  # that column sees only padding
  - op: conv_transpose*
    check: inference
    kind: value
    code: accepted_invalid
    when: x.shape[1] != w.shape[0]
    severity: validation
    category: bug
    reason: On meta tensors, a transposed convolution accepts filters for another number of channels; on the CPU it raises.
    proof: |
      x, w = torch.empty(1, 3, 4, device="meta"), torch.empty(2, 2, 1, device="meta")
      got, right = F.conv_transpose1d(x, w).shape, "an error"
  - op: conv*
    dtype: [bfloat16, float16]
    device: cpu
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: bug
    reason: Where oneDNN has no kernel for the type, the gradients of a convolution are added up in 16 bits.
    proof: |
      x, w = torch.ones(1024, 1, 1, dtype=torch.bfloat16), torch.ones(1, 1, 1, dtype=torch.bfloat16, requires_grad=True)
      with torch.backends.mkldnn.flags(enabled=False):
          F.conv1d(x, w, dilation=2).sum().backward()
      got, right = w.grad, 1024
  - op: conv*
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: A convolution may hold its partial sums in float16, and they may leave its range though the result does not.
    proof: |
      x, w, bias = torch.tensor([4.0, 28000, -60000]).half().split(1)
      with torch.backends.mkldnn.flags(enabled=False):
          got, right = F.conv_transpose1d(x[None, None], w[None, None], bias), 52000

  # Pools
  - op: ["*avg_pool?d", "lp_pool?d"]
    dtype: [bfloat16, float16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: The gradient of an average pool adds up overlapping windows in 16 bits.
    proof: |
      x = torch.ones(1, 1, 64, 64, dtype=torch.bfloat16, requires_grad=True)
      F.avg_pool2d(x, 32, 1).sum().backward()
      got, right = x.grad[0, 0, 32, 32], 1
  - op: "*max_pool?d"
    dtype: [bfloat16, float16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: The gradient of a max pool adds up the windows that share a maximum in 16 bits.
    proof: |
      x = torch.zeros(1, 1, 63, 63, dtype=torch.bfloat16)
      x[0, 0, 31, 31] = 1
      F.max_pool2d(x.requires_grad_(), 32, 1).sum().backward()
      got, right = x.grad[0, 0, 31, 31], 1024
  - &power_range
    op: [lp_pool1d, lp_pool2d, lp_pool3d, global_lp_pool, lp_normalization]
    check: [reference, gradient]
    kind: value
    when: |
      reach = {"float16": 14, "float64": 1020}.get(x.dtype.name, 124)  # in powers of two
      exponents = np.log2(np.abs(x[np.isfinite(x) & (x != 0)].astype(float)))
      return np.any(exponents * p < -reach) or np.any(exponents * p + np.log2(max(x.size, 1)) > reach)
    gives: [nan, inf, zero]
    max_error: 2
    severity: edge
    category: extreme_input
    reason: A norm's powers are not scaled, and so leave the range though the norm does not.
    proof: |
      got, right = F.lp_pool1d(torch.tensor([[[3e20, 4e20]]]), 2, 2), 5e20
  - <<: *power_range
    dtype: float16
    passes_with: *half
    severity: precision
  - <<: *power_range  # the channels where a window's sum of powers is out of range
    op: [lp_pool1d, lp_pool2d, lp_pool3d]
    when: |
      if x.ndim != len(kernel) + 2 or 0 in (x.size, *kernel, *stride) or any(k > size for k, size in zip(kernel, x.shape[2:])):
          return False
      reach, axes = {"float16": 14, "float64": 1020}.get(x.dtype.name, 124), tuple(range(2, x.ndim))
      windows = np.lib.stride_tricks.sliding_window_view(abs(x.astype(np.longdouble)) ** p, kernel, axes)
      sums = windows[:, :, *(slice(None, None, step) for step in stride)].sum(tuple(range(-len(kernel), 0)))
      return ((sums > 2.0**reach) | (sums > 0) & (sums < prod(kernel) * 2.0**-reach)).any(axes, keepdims=True)
    severity: wrong
  - op: max_unpool2d
    check: gradient
    kind: exception
    when: not indices.flags.c_contiguous
    severity: wrong
    category: bug
    reason: The gradient of max_unpool2d calls view on the indices, which raises if they are not contiguous.
    proof: |
      # raises: view size is not compatible
      x, indices = torch.ones(1, 1, 2, 2, requires_grad=True), torch.arange(4).reshape(1, 1, 2, 2).mT
      F.max_unpool2d(x, indices, 1).sum().backward()
  - op: avg_pool3d
    check: [reference, gradient, inference]
    kind: exception
    when: any(size < k for size, k in zip(x.shape[2:], kernel))
    severity: wrong
    category: bug
    reason: avg_pool3d refuses a volume smaller than the window, though the padding makes room, as in avg_pool2d.
    proof: |
      # raises: smaller than kernel size
      F.avg_pool3d(torch.ones(1, 1, 1, 1, 1), 3, padding=1)
  - op: adaptive_avg_pool3d
    dtype: float16
    check: gradient
    kind: value
    when: prod(x.shape[-3:]) > 65504
    passes_with: *half
    severity: precision
    category: bug
    reason: The gradient of adaptive_avg_pool3d holds the size of a window in float16, where it overflows.
    proof: |
      x = torch.ones(1, 1, 1, 2, 70000, dtype=torch.float16, requires_grad=True)
      (F.adaptive_avg_pool3d(x, (1, 2, 1)) * 1000).sum().backward()
      got, right = x.grad.max(), 1 / 70
  - op: adaptive_avg_pool3d
    dtype: [bfloat16, float16]
    check: reference
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: bug
    reason: adaptive_avg_pool3d adds up a window in 16 bits.
    proof: |
      x = torch.ones(1, 1, 1, 2, 1024, dtype=torch.bfloat16)
      got, right = F.adaptive_avg_pool3d(x, (1, 2, 1))[0, 0, 0, 0, 0], 1

  # Normalisations
  - op: instance_norm
    check: [reference, gradient, inference]
    kind: exception
    when: len(x) == 0
    severity: edge
    category: bug
    reason: With weights, instance_norm raises on an empty batch, which it accepts without them.
    proof: |
      # raises: IndexError
      F.instance_norm(torch.ones(0, 1, 2), weight=torch.ones(1))
  - op: lrn
    check: [reference, gradient]
    kind: exception
    when: x.ndim == 5 and not x.flags.c_contiguous
    severity: wrong
    category: bug
    reason: local_response_norm calls view on the squares of a volume, which raises if its axes are permuted in memory.
    proof: |
      # raises: view size is not compatible
      F.local_response_norm(torch.zeros(1, 1, 1, 2, 2).mT, 1)
  - op: layer_norm
    dtype: [bfloat16, float16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: bug
    reason: layer_norm adds up the gradients of its weight and bias over the rows in 16 bits.
    proof: |
      x, bias = torch.zeros(2**16, 1, dtype=torch.bfloat16), torch.zeros(1, dtype=torch.bfloat16, requires_grad=True)
      F.layer_norm(x, [1], bias.detach(), bias).sum().backward()
      got, right = bias.grad, 2**16
  - op: instance_norm
    check: gradient
    kind: value
    when: x.ndim > 3 and min(x.shape[:2]) == 1 < max(x.shape[:2])  # a condition cannot see the order of dy
    max_error: 100
    severity: wrong
    category: bug
    reason: For a batch of one, the gradient of instance_norm reads a channels-last dy in the wrong order.
    proof: |
      bias, dy = torch.zeros(2, requires_grad=True), torch.arange(8.0).reshape(1, 2, 2, 2)
      y = F.instance_norm(torch.zeros(1, 2, 2, 2), weight=torch.ones(2), bias=bias)
      y.backward(dy.contiguous(memory_format=torch.channels_last))
      got, right = bias.grad, [6, 22]
  - op: [batch_norm, batch_norm_training]
    check: gradient
    kind: value
    when: x.ndim > 3 and x.shape[1] > 1 and sum(size > 1 for size in x.shape[2:]) == 1  # x or dy may be the permuted one
    max_error: 100
    severity: wrong
    category: bug
    reason: Where an axis of size 1 makes the strides ambiguous, the gradient of batch_norm reads dy in the wrong order.
    proof: |
      x = torch.zeros(2, 1, 2, 1).permute(3, 2, 1, 0)
      bias = torch.zeros(2, requires_grad=True)
      y = F.batch_norm(x, torch.zeros(2), torch.ones(2), torch.ones(2), bias)
      y.backward(torch.arange(1.0, 5).reshape(1, 2, 1, 2))
      got, right = bias.grad, [3, 7]
  - &variance_cancels
    op: group_norm
    check: [reference, gradient]
    kind: value
    when: |
      if x.ndim not in (4, 5) or x.strides[1] >= x.strides[2] or not x.size:
          return False
      rows = x.astype(np.longdouble).reshape(len(x), groups, -1)
      return np.any(rows.mean(-1) ** 2 > rows.var(-1) + eps)
    max_error: 0.25
    severity: wrong
    category: bug
    reason: For a channels-last input, group_norm takes the variance as the mean square less the squared mean, which cancels.
    proof: |
      x = (10000 + torch.arange(8.0)).reshape(1, 2, 2, 2).contiguous(memory_format=torch.channels_last)
      got, right = F.group_norm(x, 1)[0, 0, 0, 0], -3.5 / 5.25**0.5
  - <<: *variance_cancels  # the variance may cancel to zero, which leaves 1/√eps
    when: |
      if x.ndim not in (4, 5) or x.strides[1] >= x.strides[2] or not x.size:
          return False
      rows, limits = x.astype(np.longdouble).reshape(len(x), groups, -1), np.finfo("f8" if x.itemsize == 8 else "f4")
      squares = (rows**2).sum(-1)
      cancellation = squares / rows.shape[-1] / (rows.var(-1) + eps)
      is_faulty = (cancellation * limits.eps * rows.shape[-1] ** 0.5 > 0.03) | (squares > limits.max)
      return is_faulty.repeat(x.shape[1] // groups, 1).reshape(x.shape[:2] + (1,) * (x.ndim - 2))
    max_error: .inf
  - op: [group_norm, instance_norm, batch_norm_training]
    check: reference
    kind: value
    when: |
      reach = np.finfo("f8" if x.itemsize == 8 else "f4").max
      x, weight = (np.nanmax(abs(each.astype(np.longdouble)), initial=0) for each in (x, weight))
      return x * weight / np.sqrt(eps) > reach
    gives: [nan, inf]
    severity: edge
    category: extreme_input
    reason: The norms fold into x·scale + shift, whose terms overflow though their sum does not.
    proof: |
      x, weight = torch.tensor([[[-1000.0, -1002]]]), torch.tensor([1e36])
      got = [F.group_norm(x, 1, weight, eps=1e-20), F.instance_norm(x, weight=weight, eps=1e-20)]
      got, right = torch.cat(got).flatten(), [1e36, -1e36] * 2
  - op: batch_norm
    check: gradient
    kind: value
    output: [dx, dweight]
    when: not all(vector.flags.c_contiguous for vector in (mean, var, weight))
    max_error: .inf  # it reads past an expanded vector
    severity: wrong
    category: bug
    reason: The gradient of batch_norm reads the weight and the running statistics as if they were contiguous.
    proof: |
      x, var = torch.zeros(1, 2, requires_grad=True), torch.tensor([4.0, 100, 25, 100])[::2]
      F.batch_norm(x, torch.zeros(2), var, torch.ones(2)).backward(torch.ones(1, 2))
      got, right = x.grad[0], [0.5, 0.2]
  - op: [batch_norm, batch_norm_training, instance_norm]
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: batch_norm holds 1/σ in float16, and for a strided input (x − mean)/σ too, where they may overflow.
    proof: |
      x, zeros = torch.full((1, 1, 1), -1000.0).half().expand(1, 2, 1), torch.zeros(2).half()
      got, right = F.batch_norm(x, zeros, zeros, zeros + 2**-10), -1000 / 1e-5**0.5 / 2**10
  - op: lrn
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: local_response_norm holds the squares in float16, where they overflow.
    proof: |
      got, right = F.local_response_norm(torch.full((1, 1, 1), 1000.0).half(), 1), 1000 / 101**0.75
  - op: [layer_norm, group_norm]
    dtype: float16
    check: gradient
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: layer_norm and group_norm save 1/σ for the gradient in float16, where it may leave the range.
    proof: |
      x = torch.zeros(2, dtype=torch.float16, requires_grad=True)
      F.layer_norm(x, [2], eps=1e-12).sum().backward()
      got, right = x.grad, 0
  - op: lp_normalization
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: normalize holds the norm and the steps of its gradient in float16, where they may leave the range.
    proof: |
      got, right = F.normalize(torch.full((1, 2), 40000.0).half(), 1), 0.5

  # Attention
  - &scaled_mask
    op: attention
    device: cpu
    check: [reference, gradient]
    kind: value
    when: causal and scale is not None and scale <= 0
    gives: [nan, zero]
    severity: wrong
    category: bug
    reason: The CPU's flash attention scales the causal mask's -inf too, so a scale of zero or less gives NaN.
    proof: |
      x = torch.ones(1, 1, 2, 1)
      got, right = F.scaled_dot_product_attention(x, x, x, is_causal=True, scale=0.0).flatten(), [1, 1]
  - <<: *scaled_mask
    code: property
    gives: []
  - op: rotary_embedding
    check: inference
    kind: value
    code: accepted_invalid
    when: 2 * cos_cache.shape[-1] > x.shape[-1]
    severity: validation
    category: bug
    reason: On meta tensors, rotary_embedding accepts caches with more angles than there are pairs; on the CPU it raises.
    proof: |
      x, cache = torch.empty(1, 1, 2, 4, device="meta"), torch.empty(1, 2, 3, device="meta")
      got, right = torch.onnx.ops.rotary_embedding(x, cache, cache).shape, "an error"
  - op: attention
    device: cpu
    check: reference
    kind: value
    when: np.isnan(q).any(-1, keepdims=True) | np.isnan(k).any((1, 2, 3), keepdims=True)
    gives: zero
    severity: edge
    category: bug
    reason: The CPU's flash attention takes a query whose scores are all NaN for one that sees no key, and gives zeros.
    proof: |
      x = torch.ones(1, 1, 1, 1)
      got, right = F.scaled_dot_product_attention(x * np.nan, x, x), np.nan
  - op: attention
    dtype: float16
    device: cpu
    check: gradient
    kind: value
    passes_with: narrow_range
    severity: precision
    category: extreme_input
    reason: The CPU's flash attention holds the gradient of the scores in float16, where it may overflow.
    proof: |
      q, k = torch.full((1, 1, 1, 1), 2.0**-4).half(), torch.zeros(1, 1, 2, 1).half().requires_grad_()
      v = torch.tensor([[[[6e4], [-6e4]]]]).half()
      (4 * F.scaled_dot_product_attention(q, k, v)).backward()
      got, right = k.grad.flatten(), [7500, -7500]

  # Images
  - op: space_to_depth
    check: reference
    kind: value
    code: shape
    when: len(x) == 0 and blocksize > 1
    severity: edge
    category: bug
    reason: pixel_unshuffle returns an empty batch with its shape unchanged.
    proof: |
      got, right = torch.pixel_unshuffle(torch.ones(0, 1, 4, 4), 4).shape, (0, 16, 1, 1)
  - op: [depth_to_space, space_to_depth]
    check: gradient
    kind: exception
    when: len(x) == 0 and blocksize > 1
    severity: edge
    category: bug
    reason: The gradients of pixel_shuffle and pixel_unshuffle raise for an empty batch.
    proof: |
      # raises: invalid gradient
      torch.pixel_shuffle(torch.ones(0, 4, 1, 1, requires_grad=True), 2).sum().backward()
  - &nearest_pixel
    op: resize
    check: reference
    kind: value
    when: |
      # The output pixels whose coordinate is within float32's rounding of the edge between two input pixels.
      half, mask = coordinate_transformation_mode != "asymmetric", np.array(False)
      for old, new in zip(x.shape[2:], sizes):
          at = (2 * np.arange(new) + half) * old / (2 * new)
          is_exact = old % new == 0 or float(np.float32(old / new)) == old / new and old * new < 2**22
          is_near = (abs(at - np.rint(at)) < at * 2**-22) & (not is_exact)
          mask = mask[..., None] | is_near
      return mode == "nearest" and mask
    max_error: .inf  # another pixel may hold any value
    severity: wrong
    category: bug
    reason: interpolate finds the nearest pixel with a ratio rounded to float32, and so may take the one before.
    proof: |
      x = torch.eye(510)[None, None, 255]  # (31 + 1/2) * 510 / 63 is exactly 255
      got, right = F.interpolate(x, 63, mode="nearest-exact")[0, 0, 31], 1
  - <<: *nearest_pixel  # the input pixels on both sides of those edges
    check: gradient
    when: |
      half, mask = coordinate_transformation_mode != "asymmetric", np.array(False)
      for old, new in zip(x.shape[2:], sizes):
          at = (2 * np.arange(new) + half) * old / (2 * new)
          is_exact = old % new == 0 or float(np.float32(old / new)) == old / new and old * new < 2**22
          is_near = (abs(at - np.rint(at)) < at * 2**-22) & (not is_exact)
          mask = mask[..., None] | np.isin(np.arange(old), np.rint(at[is_near]) - [[0], [1]])
      return mode == "nearest" and mask
    max_error: 1000
  - op: resize
    dtype: float64
    check: [reference, gradient]
    kind: value
    when: |
      # Somewhere a coordinate is within float32's rounding below a pixel.
      ends = coordinate_transformation_mode == "align_corners"
      pairs = zip(x.shape[2:], sizes)
      places = [np.linspace(0, old - 1, new) if ends else (np.arange(new) + 0.5) * old / new - 0.5 for old, new in pairs]
      return mode != "nearest" and any(np.any(np.floor(at.astype(np.float32)) > at) for at in places)
    max_error: 0.03
    severity: precision
    category: last_digits
    reason: For doubles, interpolate rounds a coordinate to float32 before it takes the floor, and so loses a neighbour.
    proof: |
      x = torch.arange(16385, dtype=torch.float64)[None, None]
      got, right = F.interpolate(x, 2048, mode="linear")[0, 0, 1023], 1023.5 * 16385 / 2048 - 0.5
  - op: resize
    check: inference
    kind: exception
    when: len(x) == 0
    severity: edge
    category: bug
    reason: On meta tensors, interpolate raises a TypeError for an empty batch.
    proof: |
      # raises: TypeError
      F.interpolate(torch.empty(0, 1, 1, device="meta"), 1)
  - op: grid_sample
    dtype: [bfloat16, float16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: The gradient of grid_sample adds up the points that share a pixel in 16 bits.
    proof: |
      x = torch.ones(1, 1, 1, 1, dtype=torch.bfloat16, requires_grad=True)
      F.grid_sample(x, x.new_zeros(1, 1, 1024, 2), align_corners=True).sum().backward()
      got, right = x.grad, 1024
  - op: im2col
    dtype: [bfloat16, float16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: The gradient of unfold adds up overlapping windows in 16 bits.
    proof: |
      x = torch.ones(1, 1, 63, 63, dtype=torch.bfloat16, requires_grad=True)
      F.unfold(x, 32).sum().backward()
      got, right = x.grad[0, 0, 31, 31], 1024
  - op: col2im
    dtype: [bfloat16, float16]
    check: reference
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: fold adds up overlapping windows in 16 bits.
    proof: |
      got, right = F.fold(torch.ones(1, 1024, 1024).bfloat16(), 63, 32)[0, 0, 31, 31], 1024
  - op: pad
    dtype: [bfloat16, float16]
    check: gradient
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: last_digits
    reason: The gradient of pad adds up an element's copies in 16 bits.
    proof: |
      x = torch.ones(1, 1, 1, dtype=torch.bfloat16, requires_grad=True)
      F.pad(x, (0, 1023), "replicate").sum().backward()
      got, right = x.grad, 1024
  - op: grid_sample
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: grid_sample holds its partial sums in float16, and they may overflow though the result does not.
    proof: |
      x, grid = torch.full((1, 1, 1, 1), 65504.0).half(), torch.tensor([[[[1.0, 0]]]]).half()
      got, right = F.grid_sample(x, grid, "bicubic", "border", align_corners=False), 65504
  - op: grid_sample
    dtype: [bfloat16, float16]
    check: [reference, gradient]
    kind: value
    when: padding_mode != "zeros" and any(float(x.dtype.type(size - 1)) > size - 1 for size in x.shape[2:])
    max_error: .inf
    severity: wrong
    category: bug
    reason: grid_sample rounds the last pixel's index to 16 bits, and reads past the image where it rounds up.
    proof: |
      memory = torch.cat([torch.ones(512), torch.full((64,), 7.0)]).bfloat16()
      x, grid = memory[:512].view(1, 1, 1, 512), torch.ones(1, 1, 1, 2).bfloat16()
      got, right = F.grid_sample(x, grid, padding_mode="border", align_corners=True), 1

  # Losses
  - &clamped_loss
    op: binary_cross_entropy
    check: gradient
    kind: value
    output: dx
    when: (x > 0) & (x.astype(float) < 1e-12)
    max_error: 1
    severity: wrong
    category: bug
    reason: The gradient of binary_cross_entropy divides by max(x·(1 − x), 1e-12), which is not where the loss itself is clamped.
    proof: |
      x = torch.tensor([1e-20], requires_grad=True)
      F.binary_cross_entropy(x, torch.ones(1)).backward()
      got, right = x.grad, -1e20
  - <<: *clamped_loss  # where the loss is clamped, dx is up to 1e12·dy·weight
    when: (x.astype(float) < np.exp(-100)) | (x == 1)
    max_error: .inf
  - <<: *clamped_loss  # dtarget takes the logarithms without the clamp
    output: dtarget
    when: (x.astype(float) < np.exp(-100)) | (x == 1)
    gives: [nan, inf]
    max_error: 8
  - &logits_cancel
    op: binary_cross_entropy_with_logits
    check: reference
    kind: value
    when: (x < -1) & (target < 0.5)
    max_error: 0.2
    severity: wrong
    category: bug
    reason: binary_cross_entropy_with_logits computes (1 − target)·x − log_sigmoid(x), which cancels for negative x.
    proof: |
      got = F.binary_cross_entropy_with_logits(torch.tensor([-20.0]), torch.zeros(1))
      right = np.log1p(np.exp(-20))
  - <<: *logits_cancel
    gives: inf
    severity: edge
  - <<: *logits_cancel  # the loss is no larger than the rounding error of its terms
    when: |
      logits, t = np.nan_to_num(x.astype(float), posinf=0, neginf=0), target.astype(float)
      factor = 1 if weight is None else weight.astype(float)
      positive = t if pos_weight is None else t * pos_weight.astype(float)
      loss = factor * (positive * np.logaddexp(-logits, 0) + (1 - t) * np.logaddexp(logits, 0))
      rounding = factor * np.logaddexp(-logits, 0) * 8 * float(np.spacing(x.dtype.type(1)))
      return loss < rounding if reduction == "none" else loss.sum() < rounding.sum()
    max_error: 2
  - op: binary_cross_entropy_with_logits
    check: reference
    kind: value
    when: pos_weight is not None and pos_weight < 0.5
    max_error: 0.2
    severity: wrong
    category: last_digits
    reason: binary_cross_entropy_with_logits computes (pos_weight − 1)·target + 1, which cancels for a small pos_weight.
    proof: |
      loss = F.binary_cross_entropy_with_logits
      got, right = loss(torch.zeros(1), torch.ones(1), pos_weight=torch.tensor([1e-8])), 1e-8 * np.log(2)
  - op: cosine_similarity
    check: gradient
    kind: value
    when: |
      norms = np.array([np.linalg.norm(x.astype(float), axis=axis, keepdims=True) for x in np.broadcast_arrays(x1, x2)])
      return np.any(norms <= eps * 1.01, 0)
    max_error: 32
    severity: wrong
    category: bug
    reason: cosine_similarity raises a norm to eps out of autograd's sight, so a gradient still flows through it.
    proof: |
      x = torch.tensor([[0.25, 0.0]], requires_grad=True)
      F.cosine_similarity(x, torch.tensor([[3.0, 4.0]]), eps=0.5).backward()
      got, right = x.grad, [[0.6 / 0.5, 0.8 / 0.5]]
  - op: nll_loss
    check: gradient
    kind: exception
    when: x.ndim == 4 and not x.flags.c_contiguous
    severity: wrong
    category: bug
    reason: The gradient of nll_loss raises for an input of four axes that is not contiguous.
    proof: |
      # raises: must be contiguous
      x = torch.zeros(2, 2, 2, 2).mT.requires_grad_()
      F.nll_loss(x, torch.zeros(2, 2, 2, dtype=torch.int64)).backward()
  - op: nll_loss
    dtype: [float16, bfloat16]
    check: [reference, gradient]
    kind: value
    passes_with: narrow_accumulator
    severity: precision
    category: bug
    reason: nll_loss adds up the losses and their weights in 16 bits.
    proof: |
      x = torch.tensor([[-1.0], [-2048.0], [-1.0], [2048.0]], dtype=torch.float16)
      got, right = F.nll_loss(x, torch.zeros(4, dtype=torch.int64), reduction="sum"), 2
  - op: cosine_similarity
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: |
      norms = np.array([np.linalg.norm(x.astype(float), axis=axis, keepdims=True) for x in np.broadcast_arrays(x1, x2)])
      return ~np.all((norms > 4e-3) & (norms < 65504), 0)
    gives: [nan, inf, zero]
    max_error: 0.5
    severity: precision
    category: bug
    reason: cosine_similarity holds eps and the norms in float16, so the default eps is zero.
    proof: |
      zeros = torch.zeros(1, 2, dtype=torch.float16)
      got, right = F.cosine_similarity(zeros, zeros), 0
  - op: cosine_similarity
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: cosine_similarity holds each product in float16, where it may underflow though their sum does not.
    proof: |
      x1, x2 = torch.full((2, 1, 4096), 2.0**-14).half()
      got, right = F.cosine_similarity(x1, x2, eps=0.5), 2.0**-14
  - op: kl_div
    dtype: float16
    check: gradient
    kind: value
    output: dtarget
    when: (np.exp(target) if log_target else target) < 2.5e-4 * (1 if reduction in ("none", "sum") else x.size)
    gives: [nan, inf]
    max_error: 0.6
    severity: precision
    category: extreme_input
    reason: The gradient of kl_div holds dy·target in float16, where it underflows before it is divided by target.
    proof: |
      target = torch.tensor([2.0**-24], dtype=torch.float16, requires_grad=True)
      (F.kl_div(torch.zeros(1).half(), target, reduction="sum") / 4).backward()
      got, right = target.grad, (1 - 24 * np.log(2)) / 4
  - op: nll_loss
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: nll_loss holds the weighted loss in float16, where it leaves its range before it is divided by the weight.
    proof: |
      x, weight = torch.tensor([[-32768.0]]).half(), torch.tensor([4.0]).half()
      got, right = F.nll_loss(x, torch.tensor([0]), weight), 32768
  - op: kl_div
    dtype: float16
    check: reference
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: kl_div holds exp(target) in float16, where it underflows before it is multiplied.
    proof: |
      x, target = torch.tensor([[-60000.0], [-18.0]]).half()
      got, right = F.kl_div(x, target, reduction="sum", log_target=True), math.exp(-18) * 59982
  - &loss_range
    op: [mse_loss, l1_loss, smooth_l1_loss, huber_loss, "*cross_entropy*"]
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: The losses hold each element's loss and the steps of its gradient in float16, and they may leave the range though the result does not.
    proof: |
      x = torch.tensor([0.0, 40000]).half()
      got, right = F.l1_loss(x, -x), 40000
  - <<: *loss_range  # flush_subnormals would excuse a dtarget of zero in any long mean of ordinary inputs
    op: kl_div
    passes_with: [narrow_range, narrow_accumulator]
  - <<: *loss_range
    op: kl_div
    check: gradient
    severity: edge

  # Recurrent cells
  - op: [lstm_cell, gru_cell]
    dtype: bfloat16
    device: cpu
    check: [reference, gradient]
    kind: value
    when: any(v.shape[-1] % 2 and (np.isinf(v).any() or np.isinf(w).any()) for v, w in ((x, w_ih), (h, w_hh)))
    gives: nan
    severity: edge
    category: bug
    reason: With AVX-512 and no bfloat16 instructions, a large product with an odd inner size turns an infinity into NaN.
    proof: |
      # processor: X86_V4, not AVX512VNNI
      x = torch.full((1025, 1), np.inf, dtype=torch.bfloat16)
      got, right = F.linear(x, x.new_ones(4, 1))[0, 0], np.inf
  - op: [lstm_cell, gru_cell]
    dtype: float16
    check: [reference, gradient]
    kind: value
    passes_with: *half
    severity: precision
    category: extreme_input
    reason: &gates lstm_cell and gru_cell hold the gates' sums and their gradients in float16, where they overflow though the result does not.
    proof: &gate |
      x, w = torch.full((1, 1), 300.0).half(), torch.tensor([[0.0], [0.0], [-300.0]]).half()
      got, right = torch.gru_cell(x, x, w, -w), (300 - 1) / 2
  - op: [lstm_cell, gru_cell]
    dtype: float16
    check: [reference, gradient]
    kind: value
    when: |
      # It adds each bias to its own product, and so has other intermediates than the reference.
      sides = [(x, w_ih, b_ih), (h, w_hh, b_hh)]
      return any(b is not None and np.any(abs(v.astype(float) @ w.astype(float).T + b) > 65504) for v, w, b in sides)
    gives: nan
    severity: precision
    category: extreme_input
    reason: *gates
    proof: *gate

  # Quantisation
  - op: matmul_integer
    device: cpu
    check: reference
    kind: value
    when: 0 in a.strides + b.strides
    max_error: .inf
    severity: wrong
    category: bug
    reason: _int_mm leaves its output unwritten for a matrix with a stride of zero.
    proof: |
      # processor: AVX512VNNI
      # last seen: 2.13.0
      a, b = (torch.full((1, 1), 7, dtype=torch.int8).expand(shape) for shape in ((1, 2), (2, 1)))
      got, right = torch._int_mm(a, b), 98
  - op: qlinear_matmul
    device: cpu
    check: reference
    kind: value
    when: a.shape[-1] == 0
    max_error: .inf
    severity: edge
    category: bug
    reason: A quantised product with no terms leaves its output unwritten.
    proof: |
      x = torch.quantize_per_tensor(torch.ones(64, 0), 1, 0, torch.quint8)
      w = torch.quantize_per_tensor(torch.ones(64, 0), 1, 0, torch.qint8)
      got, right = torch.ops.quantized.linear(x, torch.ops.quantized.linear_prepack(w), 1, 77).int_repr(), 77
  - op: qlinear_matmul
    device: cpu
    check: reference
    kind: value
    when: |
      if b.shape[:-1] != a.shape[-1:] or int(a.max(initial=0)) * abs(b.astype(int)).max(initial=0) < 2**14:
          return False
      left, right = a.astype(np.float32), b.astype(np.float32)
      return sum(abs(left[..., j : j + 2] @ right[j : j + 2]) > 32767 for j in range(0, len(b), 2)) > 0
    max_error: .inf  # a saturated sum may give any 8-bit value
    severity: wrong
    category: bug
    reason: &pairs Without VNNI, a quantised product adds its terms in pairs in 16 bits, where they saturate.
    proof: &pair |
      # processor: X86_V3, not AVX512VNNI
      x = torch.quantize_per_tensor(torch.full((1, 2), 255.0), 1, 0, torch.quint8)
      w = torch.quantize_per_tensor(torch.full((1, 2), 127.0), 1, 0, torch.qint8)
      got, right = torch.ops.quantized.linear(x, torch.ops.quantized.linear_prepack(w), 510.0, 0).int_repr(), 127
  - op: qlinear_conv
    device: cpu
    check: reference
    kind: value
    when: |
      peaks = abs(w.astype(int)).max((1, 2, 3), initial=0)[:, None, None]  # of each output channel
      return max(int(x.max(initial=0)), int(x_zero_point.max())) * peaks >= 2**14
    max_error: .inf
    severity: wrong
    category: bug
    reason: *pairs
    proof: *pair

  # Random operators
  - op: dropout
    check: [reference, inference]
    kind: value
    code: dtype
    when: x.size == 0
    severity: edge
    category: bug
    reason: For an empty input, native_dropout's mask has the input's dtype instead of bool.
    proof: |
      got, right = torch.native_dropout(torch.ones(0), 0.5, True)[1].dtype, "torch.bool"
  - op: dropout
    check: inference
    kind: value
    code: accepted_invalid
    when: not 0 <= ratio <= 1
    severity: validation
    category: bug
    reason: On meta tensors, native_dropout accepts a ratio that is no probability; on the CPU it raises.
    proof: |
      got, right = torch.native_dropout(torch.empty(3, device="meta"), 1.5, True)[0].shape, "an error"
