"""PyTorch. Each file beside this one adapts a family of operators."""

from functools import partial
from types import SimpleNamespace

from opconform.dtypes import DTYPES
from opconform.errors import BackendError, describe
from opconform_backends._adapters import FILLINGS_PER_COMPILATION, Adapters, import_extra, import_families

operator = Adapters()
_CONVOLUTIONS = {f"{family}{rank}d" for family in ("conv", "conv_transpose") for rank in (1, 2, 3)}


def hooks(device: str = "cpu") -> SimpleNamespace:
    torch = import_extra("torch")
    from opconform_backends.torch import _tensors

    try:
        place = torch.empty(1, device=device).device
    except (RuntimeError, AssertionError) as error:
        raise BackendError(f"the torch backend cannot use device={device}: {describe(error)}") from None
    if place.type == "cuda":
        torch.cuda.set_device(place)  # where custom kernels launch, and whose generator is seeded
    return SimpleNamespace(
        DTYPES=tuple(DTYPES),
        DEVICE=place.type,
        to_device=partial(_tensors.to_device, place),
        to_host=_tensors.to_host,
        to_dtype=_tensors.TO_TORCH.__getitem__,
        copy_back=None if place.type == "cpu" else _tensors.copy_back,
        vjp=_tensors.vjp,
    )


def configure(
    device: str = "cpu", compile: str = "false", threads: int = 1, avx512_fp16_conv: bool = False
) -> SimpleNamespace:
    """`compile` is true, false, or the name of one of torch.compile's backends.

    `avx512_fp16_conv` runs the float16 convolutions that are otherwise declined on AVX512-FP16 processors.
    """
    namespace = hooks(device)
    from opconform_backends.torch import _calls

    torch = import_extra("torch")
    torch.set_num_threads(threads)
    torch.backends.cudnn.conv.fp32_precision = "ieee"  # cuDNN's default is TF32, which is not float32
    import_families(__name__)
    if compiler := _calls.compiler(compile, device):
        namespace.CASES_PER_SHAPE = FILLINGS_PER_COMPILATION
    declines_float16_conv = namespace.DEVICE == "cpu" and not avx512_fp16_conv and _calls.uses_avx512_fp16()
    for name, adapter in operator.items():
        kernel = _calls.kernel(adapter, compiler)
        if declines_float16_conv and name in _CONVOLUTIONS:
            kernel = _calls.decline_float16_conv(kernel)
        setattr(namespace, name, kernel)
        setattr(namespace, f"{name}_infer", _calls.on_meta(adapter))
    return namespace
