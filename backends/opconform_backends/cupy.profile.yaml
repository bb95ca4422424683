# Where CuPy itself departs from the core specs. Each proof needs only CuPy and ml_dtypes, and a test runs it.
precision:
  "*": [flush_subnormals]  # its kernels are compiled with -ftz
known:
  - op: sum
    dtype: [float16, bfloat16]
    check: reference
    kind: value
    when: x.size > 2 and (dtype is None or dtype == x.dtype)
    severity: precision
    passes_with: narrow_accumulator
    category: bug
    reason: Sums of 16-bit floats keep partial sums in 16 bits.
    proof: |
      got, right = cupy.sum(cupy.asarray(np.float16([-2, -0.44, 2.4]))).get(), -0.03955078125
  - op: matmul
    dtype: [float16, bfloat16]
    check: reference
    kind: value
    when: x1.ndim <= 2 and x2.ndim <= 2 and x1.size == x2.size == x1.shape[-1] > 1
    severity: precision
    passes_with: [narrow_accumulator, narrow_range]
    category: bug
    reason: A single dot product is an elementwise product and a sum, both in 16 bits.
    proof: |
      got, right = (cupy.asarray(np.float16([8192, -16384])) @ cupy.asarray(np.float16([9, 1]))).get(), 57344
  - op: matmul
    dtype: bfloat16
    check: reference
    kind: exception
    when: max(x1.ndim, x2.ndim) > 2
    severity: wrong
    category: bug
    reason: A batched bfloat16 product raises TypeError.
    proof: |
      # raises: TypeError
      ones = cupy.asarray(np.ones((1, 1, 1), bfloat16))
      ones @ ones
