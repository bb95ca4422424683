# Where NumPy itself departs from the specs. Each proof needs only NumPy and ml_dtypes, and a test runs it.
precision:
  # NumPy documents that these compute in the dtype of the input.
  cumulative_sum: [narrow_accumulator]
  var: [narrow_accumulator, narrow_range]
  std: [narrow_accumulator, narrow_range]
known:
  - op: pow
    dtype: [float32, float64]
    check: reference
    kind: value
    when: (x2 == 0.5) & np.signbit(x1) & ((x1 == 0) | np.isinf(x1))
    severity: edge
    gives: [nan, zero]
    category: bug
    reason: With a scalar exponent of 0.5, power takes a square root, which differs at -inf and -0.
    proof: |
      got, right = np.power(np.float32([-np.inf]), np.float32(0.5)), np.inf

  # A precision flag would also apply to the float16 reductions that accumulate in float32.
  - op: sum
    dtype: bfloat16
    check: reference
    kind: value
    when: x.size > 2 and (dtype is None or dtype == x.dtype)
    severity: precision
    passes_with: narrow_accumulator
    category: definition
    reason: bfloat16 reductions accumulate in bfloat16.
    proof: |
      got, right = np.sum(np.ones(4096, bfloat16)), 4096
  - op: mean
    dtype: bfloat16
    check: reference
    kind: value
    when: x.size > 2
    severity: precision
    passes_with: narrow_accumulator
    category: definition
    reason: bfloat16 reductions accumulate in bfloat16.
    proof: |
      got, right = np.mean(np.ones(4096, bfloat16)), 1

  - &outer_axis
    op: sum
    dtype: float16
    check: reference
    kind: value
    when: x.size > 2 and x.ndim > 1 and (dtype is None or dtype == x.dtype)
    severity: precision
    passes_with: narrow_accumulator
    category: definition
    reason: float16 reductions accumulate in float32 only along the innermost axis in memory.
    proof: |
      got, right = np.sum(np.ones((4096, 2), np.float16), axis=0), 4096
  - <<: *outer_axis
    op: prod
    passes_with: [narrow_range, flush_subnormals]
  - op: cumulative_prod
    dtype: float16
    check: reference
    kind: value
    when: x.size > 2 and (dtype is None or dtype == x.dtype)
    severity: precision
    passes_with: [narrow_range, flush_subnormals]
    category: definition
    reason: Running float16 products are held in float16, where they overflow or underflow.
    proof: |
      got, right = np.cumulative_prod(np.float16([2**-14, 2**-14, 2**14]))[-1], 2.0**-14
  - &rounded_product
    op: [prod, cumulative_prod]
    dtype: [float16, bfloat16]
    check: reference
    kind: value
    when: x.size > 2 and (dtype is None or dtype == x.dtype)
    severity: wrong
    max_error: 0.3
    category: definition
    reason: 16-bit products are rounded to 16 bits after each factor.
    proof: |
      got, right = np.cumulative_prod(np.full(1025, 1 + 2**-7, bfloat16))[-1], (1 + 2**-7) ** 1025
  # The error grows exponentially with the number of factors near 1. These select the elements where it has.
  - <<: *rounded_product
    op: prod
    when: |
      if x.size <= 2 or not (dtype is None or dtype == x.dtype):
          return False
      rounded, exact = (np.prod(each, axis, keepdims=keepdims).astype(float) for each in (x, x.astype(float)))
      low, high = (6e-5, 65504) if x.dtype == np.float16 else (1e-38, 3.4e38)
      is_in_range = (abs(exact) > low) & (np.isfinite(rounded) | (abs(exact) < high))
      return is_in_range & (abs(rounded / exact - 1) > 0.25)
    max_error: 10000
    gives: [inf, finite]
  - <<: *rounded_product
    op: cumulative_prod
    when: |
      if x.size <= 2 or not (dtype is None or dtype == x.dtype):
          return False
      rounded, exact = (np.cumulative_prod(each, axis=axis, include_initial=include_initial).astype(float) for each in (x, x.astype(float)))
      low, high = (6e-5, 65504) if x.dtype == np.float16 else (1e-38, 3.4e38)
      is_in_range = (abs(exact) > low) & (np.isfinite(rounded) | (abs(exact) < high))
      return is_in_range & (abs(rounded / exact - 1) > 0.25)
    max_error: 10000
    gives: [inf, finite]
  - op: [var, std]
    dtype: float16
    check: reference
    kind: value
    when: x.size > 1
    severity: precision
    passes_with: flush_subnormals
    category: definition
    reason: var and std hold the squares in float16, where they underflow.
    proof: |
      got, right = np.std(np.float16([-(2**-13), 2**-13])), 2.0**-13
  - op: diff
    dtype: float16
    check: reference
    kind: value
    when: n > 1 and max(np.nanmax(abs(part), initial=0) for part in (prepend, x, append) if part is not None) > 8000
    severity: precision
    passes_with: narrow_range
    gives: [nan, inf]
    category: extreme_input
    reason: diff holds each order of differences in float16, where it may overflow though the last does not.
    proof: |
      got, right = np.diff(np.float16([-60000, -40000, 32000]), n=2), 52000

  - op: [var, std]
    check: reference
    kind: value
    when: prod(x.shape if axis is None else [x.shape[a] for a in np.atleast_1d(axis)]) <= correction
    severity: edge
    gives: inf
    category: extreme_input
    reason: With no degrees of freedom left, var and std give infinity where the standard has NaN.
    proof: |
      got, right = np.var(np.float32([0, 1]), correction=2), np.nan

  - &float16_sort
    op: [sort, unique_values, unique_counts]
    dtype: float16
    check: reference
    kind: value
    when: x.size > 128 and np.unique(x[x < 0].astype(float)).size < np.count_nonzero(x < 0)
    severity: wrong
    max_error: 1000
    category: bug
    reason: On processors with AVX512_ICL, the float16 sort can leave many equal negative values out of order.
    proof: |
      # processor: AVX512_ICL
      # last seen: 2.4.6
      x = np.float16(-1 - np.arange(2000) % 3)
      descents = np.count_nonzero(np.diff(np.sort(x)) < 0)
      got, right = descents, 0
  - <<: *float16_sort
    op: [unique_values, unique_counts]
    code: [shape, property]
    max_error: null

  - op: expm1
    dtype: complex
    check: reference
    kind: value
    when: ~np.isfinite(x) | (x.real >= np.log(np.finfo(x.dtype).max))
    severity: edge
    gives: [nan, inf]
    category: extreme_input
    reason: Complex expm1 multiplies exp of the real part by a sine and a cosine, with no care for infinities or overflow.
    proof: |
      got, right = np.expm1(np.complex128(np.inf)).imag, 0
  - &log1p
    op: log1p
    dtype: complex64
    check: reference
    kind: value
    when: (abs(x) < 0.25) & (x != 0)
    severity: precision
    max_error: 1.0e-6
    category: bug
    reason: The real part of complex log1p is log(hypot(1 + re, im)), which cancels near zero.
    proof: |
      got, right = np.log1p(np.complex64(1e-10)).real, 1e-10
  - <<: *log1p
    dtype: complex128
    max_error: 2.0e-15
  - <<: *log1p
    dtype: complex
    when: np.isfinite(x) & (abs(x / 2) > np.finfo(x.dtype).max / 2.001)
    severity: edge
    max_error: null
    gives: inf
    category: extreme_input
    reason: The real part of complex log1p is log(hypot(1 + re, im)), which overflows near the largest value.
    proof: |
      got, right = np.log1p(np.complex64(3e38 + 3e38j)).real, np.log(3e38 * 2**0.5)
  - op: sign
    dtype: complex
    check: reference
    kind: value
    when: np.isfinite(x) & np.isinf(abs(x))
    severity: edge
    max_error: 1
    category: extreme_input
    reason: Where the modulus overflows, complex sign takes a finite number for an infinite one.
    proof: |
      got, right = np.sign(np.complex64(3e38 + 3e38j)).real, 0.5**0.5
  - op: sign
    dtype: complex
    check: reference
    kind: value
    when: np.isinf(x) & np.isnan(x)
    severity: edge
    gives: finite
    category: extreme_input
    reason: In complex sign, an infinite part hides a NaN in the other, where the standard has NaN.
    proof: |
      got, right = np.sign(np.complex64(complex(np.inf, np.nan))).real, np.nan
  - op: pow
    dtype: complex
    check: [reference, gradient]
    kind: value
    when: |
      is_integer = (x2.imag == 0) & (x2.real % 1 == 0) & (-100 <= x2.real) & (x2.real < 0)
      return is_integer & (np.log(np.maximum(abs(x1), 1)) * (1 - x2.real) > np.log(np.finfo(x1.dtype).max))
    severity: wrong
    gives: [nan, inf]
    category: extreme_input
    reason: A negative whole power of a complex number is one over a product, which overflows to NaN where the result is near zero.
    proof: |
      got, right = np.power(np.complex64([1e30 + 1e30j]), np.complex64([-2])).real, 0
  - op: [irfft, hfft, irfftn]
    check: reference
    kind: value
    when: x.size == 0
    severity: edge
    max_error: .inf
    category: bug
    reason: irfft does not pad an empty axis with zeros, and reads the element past its end as the zero frequency.
    proof: |
      got, right = np.fft.irfft(np.ones(4, complex)[:0], n=1), 0

  - op: nan_to_num
    dtype: bfloat16
    check: reference
    kind: value
    when: ~np.isfinite(x)
    severity: edge
    gives: [nan, inf]
    category: bug
    reason: nan_to_num does not count bfloat16 among its floats, and returns it unchanged.
    proof: |
      got, right = np.nan_to_num(np.array([np.nan], bfloat16)), 0

  # Linear algebra
  - &unscaled_norm
    op: vector_norm
    dtype: [float16, float32, float64, complex]
    check: reference
    kind: value
    when: |
      if ord in (0, 1, inf, -inf) or not x.size:
          return False
      limits, power = np.finfo(x.dtype), abs(x.astype(np.clongdouble)) ** ord
      total, mean = power.sum(axis, keepdims=True), power.mean(axis, keepdims=True)
      return total > limits.max / 2 if ord > 0 else (0 < mean) & (mean < limits.tiny)
    severity: wrong
    gives: inf
    category: extreme_input
    reason: vector_norm takes powers without scaling, and so overflows or underflows though the norm does not.
    proof: |
      got, right = np.linalg.vector_norm(np.float32([3e25, 4e25])), 5e25
  - <<: *unscaled_norm
    when: |
      if ord in (0, 1, inf, -inf) or not x.size:
          return False
      limits, power = np.finfo(x.dtype), abs(x.astype(np.clongdouble)) ** ord
      total, mean = power.sum(axis, keepdims=True), power.mean(axis, keepdims=True)
      return (0 < mean) & (mean < limits.tiny) if ord > 0 else total > limits.max / 2
    max_error: 1
    gives: []
  # For a negative order, each power that underflows makes the result larger.
  - <<: *unscaled_norm
    when: |
      if ord in (0, 1, inf, -inf) or not x.size:
          return False
      limits, power = np.finfo(x.dtype), abs(x.astype(np.clongdouble)) ** ord
      total, mean = power.sum(axis, keepdims=True), power.mean(axis, keepdims=True)
      return ord < 0 and (0 < mean) & (mean < limits.tiny)
    max_error: 100
    gives: []
  - op: vector_norm
    dtype: float16
    check: reference
    kind: value
    when: x.size > 2 and x.ndim > 1 and ord not in (inf, -inf)
    severity: precision
    passes_with: narrow_accumulator
    category: definition
    reason: float16 reductions accumulate in float32 only along the innermost axis in memory.
    proof: |
      got, right = np.linalg.vector_norm(np.ones((4096, 2), np.float16), axis=0), 64
  - &frobenius
    op: matrix_norm
    check: reference
    kind: value
    when: ord == "fro" and (abs(x.astype(np.clongdouble)) ** 2).sum((-2, -1), keepdims=True) > np.finfo(x.dtype).max / 2
    severity: edge
    gives: inf
    category: extreme_input
    reason: The Frobenius norm squares without scaling, and so overflows or underflows though the norm does not.
    proof: |
      got, right = np.linalg.matrix_norm(np.float32([[3e25, 4e25]])), 5e25
  - <<: *frobenius
    when: ord == "fro" and x.size > 0 and (abs(x.astype(np.clongdouble)) ** 2).mean((-2, -1), keepdims=True) < np.finfo(x.dtype).tiny
    max_error: 1
    gives: []
  - &tiny_eigenvalues
    op: [eig, eigvals]
    check: reference
    kind: value
    when: |
      is_small = abs(x).max((-2, -1), initial=0) < np.finfo(x.dtype).eps
      return x.shape[-1] > 75 and np.any(is_small & (x == 0).any((-2, -1)) & x.any((-2, -1)))
    severity: precision
    max_error: 4
    category: extreme_input
    reason: Past order 75, LAPACK may give zeros for eigenvalues of a tiny sparse matrix, such as a scaled permutation.
    proof: |
      x = np.eye(77)[np.random.default_rng(0).permutation(77)] * 2.0**-76
      got, right = np.abs(np.linalg.eigvals(x)).min(), 2.0**-76
  - <<: *tiny_eigenvalues
    op: eig
    code: property
    severity: edge
    max_error: null
  - op: eigvalsh
    dtype: [float64, complex128]
    check: reference
    kind: value
    when: ((x != 0) & (abs(x) < 1e-150 * abs(x).max((-2, -1), keepdims=True, initial=0))).any((-2, -1))[..., None]
    severity: edge
    max_error: 0.25
    category: extreme_input
    reason: eigvalsh loses digits of the largest eigenvalues where the entries of a matrix span 150 orders of magnitude.
    proof: |
      x = np.array([[1, -2.4e157, 1.3e30], [-2.4e157, 0, 0], [1.3e30, 0, -0.76]])
      got, right = np.linalg.eigvalsh(x)[0], -2.4e157
  - op: eigh
    dtype: [float64, complex128]
    check: reference
    kind: exception
    when: np.any((x != 0) & (abs(x) < 1e-150 * abs(x).max((-2, -1), keepdims=True, initial=0)))
    severity: edge
    category: extreme_input
    reason: eigh may not converge where the entries of a matrix span 150 orders of magnitude.
    proof: |
      # raises: did not converge
      x = np.zeros((4, 4))
      x[1, 0], x[3, 1], x[3, 2] = 2.4e306, 1.8e61, 1.1e61
      np.linalg.eigh(x + x.T)
  - op: [det, slogdet]
    dtype: complex128
    check: reference
    kind: value
    when: |
      has_subnormal = ((x != 0) & (abs(x) < 1e-290)).any((-2, -1))
      return has_subnormal.any() and has_subnormal & (np.linalg.matrix_rank(np.where(abs(x) < 1e300, x, 0)) < x.shape[-1])
    severity: edge
    gives: nan
    category: extreme_input
    reason: After a subnormal pivot, the determinant of a singular complex matrix is NaN, and not zero.
    proof: |
      got, right = np.linalg.slogdet(np.array([[0, 0], [1e-310, 1]], complex)).sign, 0
  - op: tensordot
    dtype: [float32, float64, complex]
    check: reference
    kind: value
    when: any(a.size == 1 and not a.any() and not np.isfinite(b).all() for a, b in ((x1, x2), (x2, x1)))
    severity: edge
    gives: zero
    category: bug
    reason: Where one operand is a single zero, tensordot skips the product, and so loses NaN and infinities.
    proof: |
      got, right = np.linalg.tensordot(np.float32([1, np.nan]), np.float32([0]), axes=0)[1], np.nan
  - op: cross
    dtype: float16
    check: reference
    kind: value
    when: np.any(abs(x1.astype(float)) * np.max(abs(x2), initial=0, where=np.isfinite(x2)) > 65504)
    severity: precision
    passes_with: narrow_range
    gives: [nan, inf]
    category: extreme_input
    reason: cross holds its float16 products in float16, where they may overflow though their difference does not.
    proof: |
      got, right = np.linalg.cross(np.float16([0, 300, 300]), np.float16([0, 300, 301])), [300, 0, 0]
  - op: einsum
    dtype: float16
    check: reference
    kind: value
    when: len(operands) > 2 or any(label not in equation.partition("->")[2] for label in equation if label.isalpha())
    severity: precision
    passes_with: [narrow_accumulator, narrow_range, flush_subnormals]
    category: definition
    reason: einsum holds float16 sums and partial products in float16.
    proof: |
      got, right = np.einsum("ji->i", np.ones((4096, 2), np.float16)), 4096
  - op: trace
    dtype: bfloat16
    check: reference
    kind: value
    when: min(x.shape[-2:]) > 2 and (dtype is None or dtype == x.dtype)
    severity: precision
    passes_with: narrow_accumulator
    category: definition
    reason: bfloat16 reductions accumulate in bfloat16.
    proof: |
      got, right = np.linalg.trace(np.eye(300).astype(bfloat16)), 300
  - op: trace
    dtype: float16
    check: reference
    kind: value
    when: min(x.shape[-2:]) > 1 and x.ndim > 2 and (dtype is None or dtype == x.dtype)
    severity: precision
    passes_with: narrow_accumulator
    category: definition
    reason: float16 reductions accumulate in float32 only along the innermost axis in memory.
    proof: |
      x = np.asfortranarray(np.stack([np.eye(3, dtype=np.float16) * np.float16([6e4, 6e4, -6e4])] * 2))
      got, right = np.linalg.trace(x), 6e4
