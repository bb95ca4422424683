"""The rules of np.linalg. docs/linear-algebra.md explains them.

A kernel is taken to be backward stable: its answer is right for a matrix that is within a few roundings,
in norm, of the one that it was given. Each allowance is how far such a change can move the result.
"""

from opconform.oracle.linalg import (  # noqa: F401
    composed,
    determinants,
    inverses,
    spectra,
    triangular,
)
