"""Emulates arithmetic that is narrower than the array's type."""

import numpy as np


def to_bits(x, bits, rounding=np.rint):
    """Keeps `bits` bits of each significand, and the whole range of exponents."""
    significand, exponent = np.frexp(x)
    return np.ldexp(rounding(significand * 2**bits), exponent - bits)
