"""ONNX Runtime, on models of one node. The option `provider=NAME` picks the execution provider."""

from collections.abc import Callable
from functools import partial, wraps
from types import SimpleNamespace
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.errors import BackendError, describe

try:
    import onnx  # noqa: F401  (a report gives the versions of what a backend imports)
    import onnxruntime  # noqa: F401
except ImportError as error:
    raise BackendError(
        f"the onnxruntime backend needs onnx and onnxruntime ({describe(error)}):"
        " pip install 'opconform[onnxruntime]'"
    ) from error

from opconform_backends.onnxruntime.node import Node
from opconform_backends.onnxruntime.runtime import CPU, Runtime
from opconform_backends.onnxruntime.translations import TRANSLATIONS

DTYPES = tuple(dtypes.DTYPES)  # it declines those that it has no kernel for
# ONNX has no strides. Packing here makes the report say which layouts were not tested.
to_device = partial(np.asarray, order="C")


def configure(provider: str = CPU) -> SimpleNamespace:
    runtime = Runtime(provider)
    functions = {
        op + suffix: _then(translate, act)
        for op, translate in TRANSLATIONS.items()
        for suffix, act in (("", runtime.run), ("_infer", runtime.infer))
    }
    return SimpleNamespace(**functions, DEVICE=runtime.provider.removesuffix("ExecutionProvider").lower())


def _then(translate: Callable[..., Node], act: Callable[[Node], Any]) -> Callable[..., Any]:
    @wraps(translate)  # the harness reads the signature
    def function(*tensors: Any, **attributes: Any) -> Any:
        return act(translate(*tensors, **attributes))

    return function
