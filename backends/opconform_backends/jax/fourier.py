"""Fourier transforms."""

import jax.numpy as jnp

from opconform_backends._fourier import fourier_adapters
from opconform_backends.jax import operator

operator.update(fourier_adapters(jnp.fft))
