"""The true value, the allowance and the gradient of a case. docs/verdicts.md explains the rules."""

# Each of these teaches Tracked some of NumPy's functions.
from opconform.oracle.rules import (  # noqa: F401
    assignment,
    branches,
    casts,
    contractions,
    copies,
    derived,
    elementwise,
    exponents,
    extremes,
    padding,
    products,
    queries,
    rearranging,
    scans,
    signals,
    sorting,
    special,
    statistics,
    sums,
)

# These build on the real rules.
# isort: split
from opconform.oracle import linalg  # noqa: F401
from opconform.oracle.complex import fourier, functions, multiplying, partwise  # noqa: F401
from opconform.oracle.rules import ufunc_methods  # noqa: F401
