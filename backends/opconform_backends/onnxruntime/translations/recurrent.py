"""Recurrent cells, as sequences of one step."""

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

import numpy as np

from opconform.dtypes import Array
from opconform_backends.onnxruntime.node import Family, Node

offer = Family()


def _step(
    op_type: str,
    order: list[int],
    x: Array,
    states: list[Array],
    parameters: Sequence[Any],
    **attributes: Any,
) -> Node:
    """`order` lists the spec's gates as ONNX stacks them."""
    w_ih, w_hh, b_ih, b_hh = (
        np.zeros(len(parameters[0]), x.dtype)
        if stacked is None
        else np.concatenate([np.split(stacked, len(order))[gate] for gate in order])
        for stacked in parameters
    )
    bias = None if parameters[2] is parameters[3] is None else np.concatenate([b_ih, b_hh])[None]
    tensors = x[None], w_ih[None], w_hh[None], bias, None, *(state[None] for state in states)
    node = Node(op_type, *tensors, hidden_size=states[0].shape[-1], **attributes)
    # The first output holds every step.
    return node.giving(1 + len(states), itemgetter(*range(1, 1 + len(states)))).viewed(itemgetter(0))


@offer
def lstm_cell(x: Array, h: Array, c: Array, *parameters: Array | None) -> Node:
    return _step("LSTM", [0, 3, 1, 2], x, [h, c], parameters)


@offer
def gru_cell(x: Array, h: Array, *parameters: Array | None) -> Node:
    return _step("GRU", [1, 0, 2], x, [h], parameters, linear_before_reset=True)
