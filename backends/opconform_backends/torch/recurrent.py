"""The cells of recurrent layers."""

import torch

from opconform_backends.torch import operator

operator.update(
    lstm_cell=lambda x, h, c, *weights: torch.lstm_cell(x, (h, c), *weights),
    gru_cell=lambda *tensors: torch.gru_cell(*tensors),
)
