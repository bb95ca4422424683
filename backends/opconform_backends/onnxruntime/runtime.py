"""Runs a node on an execution provider, and infers its outputs' types."""

import ctypes
import re
from functools import lru_cache
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper

from opconform.dtypes import Array, Shape
from opconform.errors import BackendError
from opconform_backends.onnxruntime.model import Blueprint, input_name, sized_model
from opconform_backends.onnxruntime.node import Constant, Node, need

CPU = "CPUExecutionProvider"
SESSIONS = 256
_FATAL_ONLY = 4
# How ONNX Runtime says that it lacks something, as against refusing a call or failing in one.
_LACK = re.compile(
    r"NOT_IMPLEMENTED : .*|Type Error: Type '.*' of input parameter .* is invalid"
    r"|MLDataType for: .* is not currently registered|Opset \d+ is under development"
    r"|fallback to CPU EP has been explicitly disabled"
    r"|[\w' -]+ (is not (currently )?supported|does not support|only supports?)\b.*"
    r"|zero point must be a scalar or 1D tensor of size 1|exclude_outside can be set to 1 when.*"
)
_BEYOND_NUMPY = re.compile("bfloat16|float8")


class Runtime:
    def __init__(self, provider: str):
        self.provider = _full_name(provider)
        onnxruntime.disable_telemetry_events()
        self._options = onnxruntime.SessionOptions()
        self._options.intra_op_num_threads = self._options.inter_op_num_threads = 1
        self._options.log_severity_level = _FATAL_ONLY
        self._options.enable_cpu_mem_arena = False  # each cached session would keep its largest tensors
        if self.provider != CPU:  # or the CPU's kernels would be judged under another provider's name
            self._options.add_session_config_entry("session.disable_cpu_ep_fallback", "1")
        self._run_options = onnxruntime.RunOptions()
        self._run_options.log_severity_level = _FATAL_ONLY
        self._session_or_lack = lru_cache(SESSIONS)(self._open)

    def run(self, node: Node) -> Any:
        session = self._session(node)
        feed = {
            input_name(at): _packed(tensor) for at, tensor in enumerate(node.inputs) if tensor is not None
        }
        try:
            outputs = self._call(session, feed)
        except Exception as error:
            need(not (lack := _lack(error)), lack)
            raise
        return node.arrange(list(map(node.view, outputs)) if node.view else outputs)

    def infer(self, node: Node) -> Any:
        self._session(node)  # what cannot run is not to count as judged
        model = onnx.shape_inference.infer_shapes(sized_model(node), check_type=True, strict_mode=True)
        slots = [_slot(output.type.tensor_type) for output in model.graph.output]
        if node.view:
            slots = [(seen.shape, seen.dtype) for seen in (node.view(np.empty(*slot)) for slot in slots)]
        return node.arrange(slots)

    def _call(self, session: onnxruntime.InferenceSession, feed: dict[str, Any]) -> list[Any]:
        types = " ".join(port.type for port in (*session.get_inputs(), *session.get_outputs()))
        if not _BEYOND_NUMPY.search(types):
            return session.run(None, feed, self._run_options)
        need("seq" not in types, "its Python interface has no sequences of this type")
        values = {name: _to_value(array) for name, array in feed.items()}
        return list(map(_to_array, session.run_with_ort_values(None, values, self._run_options)))

    def _session(self, node: Node) -> onnxruntime.InferenceSession:
        session = self._session_or_lack(Blueprint.of(node))
        need(not isinstance(session, str), session)
        return session

    def _open(self, blueprint: Blueprint) -> onnxruntime.InferenceSession | str:
        model = blueprint.model().SerializeToString()
        try:
            return onnxruntime.InferenceSession(model, self._options, [self.provider], enable_fallback=False)
        except Exception as error:
            if lack := _lack(error):
                return lack
            raise


def _full_name(provider: str) -> str:
    """`cuda` will do for CUDAExecutionProvider."""
    available = onnxruntime.get_available_providers()
    for name in available:
        if provider.lower() in (name.lower(), name.lower().removesuffix("executionprovider")):
            return name
    raise BackendError(
        f"backend onnxruntime: this build has no provider {provider!r}; it has {', '.join(available)}"
    )


def _lack(error: Exception) -> str:
    found = _LACK.search(str(error))
    return found[0].removeprefix("NOT_IMPLEMENTED : ").removesuffix(" node with name ''") if found else ""


def _packed(tensor: Array | Constant | list[Array]) -> Any:
    if isinstance(tensor, list):
        return list(map(_packed, tensor))
    return np.asarray(tensor.values if isinstance(tensor, Constant) else tensor, order="C")


def _to_value(array: Array) -> onnxruntime.OrtValue:
    element_type = helper.np_dtype_to_tensor_dtype(array.dtype)
    return onnxruntime.OrtValue.ortvalue_from_numpy_with_onnx_type(array, element_type)


def _to_array(value: onnxruntime.OrtValue) -> Array:
    array = np.empty(value.shape(), helper.tensor_dtype_to_np_dtype(value.element_type()))
    ctypes.memmove(array.ctypes.data, value.data_ptr(), array.nbytes)
    return array


def _slot(tensor_type: onnx.TypeProto.Tensor) -> tuple[Shape, np.dtype]:
    sizes = tensor_type.shape.dim
    is_known = tensor_type.HasField("shape") and all(size.HasField("dim_value") for size in sizes)
    need(is_known, "ONNX leaves the shape open")
    return tuple(size.dim_value for size in sizes), helper.tensor_dtype_to_np_dtype(tensor_type.elem_type)
