"""Fourier transforms."""

import torch

from opconform_backends._fourier import fourier_adapters
from opconform_backends.torch import operator

operator.update(fourier_adapters(torch.fft))
