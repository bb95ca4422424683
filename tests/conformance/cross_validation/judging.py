"""Holds another project's outputs against the oracle."""

import numpy as np

import opconform


def complaint(call, outputs):
    try:
        opconform.assert_conforms(call.op, outputs, *call.tensors, **call.attributes)
    except AssertionError as error:
        return str(error)
    return None


def spoilt(y):
    return ~y if y.dtype == bool else (y + np.where(abs(y) > 50, -y / 8, 7)).astype(y.dtype)
