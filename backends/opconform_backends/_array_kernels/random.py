"""Random operators, from the library's own generator."""

from types import ModuleType
from typing import Any

from opconform.dtypes import compute_type
from opconform_backends._array_kernels.family import Family, Tensor

family = Family()


@family.kernel
def bernoulli(xp: ModuleType, x: Tensor, *, dtype: Any = None, seed: int | None = None) -> Tensor:
    return xp.asarray(xp.random.default_rng(seed).random(x.shape) < x.astype(float), dtype or x.dtype)


@family.kernel
def dropout(
    xp: ModuleType, x: Tensor, *, ratio: float = 0.5, training_mode: bool = False, seed: int | None = None
) -> tuple[Tensor, Tensor]:
    if not 0 <= ratio < 1:
        raise ValueError(f"the ratio {ratio} is not in [0, 1)")
    ratio *= training_mode
    mask = xp.asarray(xp.random.default_rng(seed).random(x.shape) >= ratio)
    return xp.where(mask, x.astype(compute_type(x.dtype)) / (1 - ratio), 0).astype(x.dtype), mask


@family.kernel
def dropout_grad(xp: ModuleType, dy: tuple[Tensor, None], x: Tensor, **attributes: Any) -> tuple[Tensor]:
    return dropout(xp, dy[0], **attributes)[:1]
