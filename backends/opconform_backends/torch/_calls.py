"""The ways to call an adapter: eagerly, compiled, and on meta tensors."""

import re
from collections.abc import Callable
from functools import cache, partial, wraps
from typing import Any

import torch

from opconform.backend.call import each
from opconform.errors import BackendError, unknown
from opconform_backends._adapters import Function
from opconform_backends.torch._tensors import TO_NUMPY, TO_TORCH

# How PyTorch words the lack of a kernel for a dtype, where it raises no NotImplementedError. The line must
# name a type, since the same words also refuse a shape or an attribute, and that is an answer to judge.
_LACKS_KERNEL = re.compile(
    r"(?=.*(not implemented|not (currently |yet )?support|unsupported|only support))"
    r".*(dtype|input type|half|float|double|complex|bool|int\d|byte|char|short|long)",
    re.IGNORECASE,
)
_NEEDS_VALUES = re.compile(r".*(meta tensor|data.dependent|no data)")


def compiler(option: str, device: str) -> Callable[[Function], Function] | None:
    if option.lower() in ("false", "0", "no", "off"):
        return None
    name = "inductor" if option.lower() in ("true", "1", "yes", "on") else option
    if name not in (known := torch.compiler.list_backends(exclude_tags=())):
        raise BackendError(f"backend torch: {unknown('compiler', name, known)}")
    config = torch._dynamo.config
    config.recompile_limit = config.accumulated_recompile_limit = 2**20
    # With fullgraph, PyTorch raises where it would run the eager kernel, which would pass for a compiled one.
    compile = partial(torch.compile, backend=name, dynamic=True, fullgraph=True)
    # The first compilation probes the toolchain and builds headers. Only loading may take that long.
    compile(lambda x: x + 1)(torch.zeros(2, device=device))
    return partial(_compiled, compile)


def _compiled(compile: Callable[[Function], Function], adapter: Function) -> Function:
    function = cache(partial(compile, adapter))

    def call(*tensors: Any, **attributes: Any) -> Any:
        try:
            return function()(*tensors, **attributes)
        except torch._dynamo.exc.Unsupported as error:
            adapter(*tensors, **attributes)  # tracing also stops where the call refuses or declines
            raise NotImplementedError(f"it does not compile: {_first_line(error)}") from None

    return call


def kernel(adapter: Function, compile: Callable[[Function], Function] | None) -> Function:
    return wraps(adapter)(_declining(compile(adapter) if compile else adapter, _LACKS_KERNEL))


def uses_avx512_fp16() -> bool:
    """Return whether oneDNN has its AVX512-FP16 kernels, which ONEDNN_MAX_CPU_ISA can disable."""
    has_instructions = torch.cpu.get_capabilities().get("avx512_fp16", False)
    return bool(
        has_instructions
        and torch.backends.mkldnn.is_available()
        and torch.ops.mkldnn._is_mkldnn_fp16_supported()
    )


def decline_float16_conv(convolution: Function) -> Function:
    @wraps(convolution)
    def call(x: Any, *tensors: Any, **attributes: Any) -> Any:
        if x.dtype == torch.float16:
            raise NotImplementedError(
                "float16 convolutions may be wrong or crash with AVX512-FP16; "
                "torch:avx512_fp16_conv=true runs them"
            )
        return convolution(x, *tensors, **attributes)

    return call


def on_meta(adapter: Function) -> Function:
    function = _declining(adapter, _LACKS_KERNEL, _NEEDS_VALUES)

    def without_values(array: Any) -> Any:
        return torch.empty(array.shape, dtype=TO_TORCH[array.dtype], device="meta")

    @wraps(adapter)
    def infer(*arrays: Any, **attributes: Any) -> Any:
        outputs = function(*each(without_values, arrays), **attributes)
        return each(lambda y: (tuple(y.shape), TO_NUMPY[y.dtype]), outputs)

    return infer


def _declining(function: Function, *wordings: re.Pattern[str]) -> Function:
    def call(*tensors: Any, **attributes: Any) -> Any:
        try:
            return function(*tensors, **attributes)
        except (RuntimeError, TypeError, ValueError) as error:
            if any(wording.match(str(error)) for wording in wordings):
                raise NotImplementedError(_first_line(error)) from None
            raise

    return call


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
