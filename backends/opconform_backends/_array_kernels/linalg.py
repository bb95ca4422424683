"""The library's own linear algebra, under the Array API's signatures; and gemm and einsum."""

from inspect import Parameter, signature
from types import ModuleType
from typing import Any

from opconform_backends._array_kernels.family import Family, Kernel, Tensor, with_parameters
from opconform_backends._array_kernels.floats import undo_promotion

# Operators, their required parameters, and their optional ones.
_FUNCTIONS: list[tuple[str, str, dict[str, Any]]] = [
    ("det slogdet inv svdvals eig eigvals eigh eigvalsh matrix_transpose", "x", {}),
    ("solve outer", "x1 x2", {}),
    ("cross vecdot", "x1 x2", {"axis": -1}),
    ("tensordot", "x1 x2", {"axes": 2}),
    ("diagonal", "x", {"offset": 0}),
    ("trace", "x", {"offset": 0, "dtype": None}),
    ("cholesky", "x", {"upper": False}),
    ("qr", "x", {"mode": "reduced"}),
    ("svd", "x", {"full_matrices": True}),
    ("pinv matrix_rank", "x", {"rtol": None}),
    ("vector_norm", "x", {"axis": None, "keepdims": False, "ord": 2}),
    ("matrix_norm", "x", {"keepdims": False, "ord": "fro"}),
    ("matrix_power", "x n", {}),
]


def _function(name: str, required: list[str], optional: dict[str, Any]) -> Kernel:
    def call(xp: ModuleType, *tensors: Tensor, **attributes: Any) -> Any:
        result = getattr(xp.linalg, name)(*tensors, **optional | attributes)
        if isinstance(result, tuple):
            return tuple(map(xp.asarray, result))
        return xp.asarray(result) if "dtype" in optional else undo_promotion(xp, result, tensors[0])

    defaults = dict.fromkeys(["xp", *required], Parameter.empty) | optional
    kind = Parameter.POSITIONAL_OR_KEYWORD
    return with_parameters(call, [Parameter(key, kind, default=value) for key, value in defaults.items()])


class _Linalg(Family):
    def kernels_for(self, xp: ModuleType) -> dict[str, Kernel]:
        """CuPy lacks some of these functions, and some keywords of others."""
        return super().kernels_for(xp) | {
            name: _function(name, required.split(), optional)
            for names, required, optional in _FUNCTIONS
            for name in names.split()
            if (own := getattr(getattr(xp, "linalg", None), name, None))
            and optional.keys() <= signature(own).parameters.keys()
        }


family = _Linalg()


@family.kernel
def einsum(xp: ModuleType, operands: list[Tensor], *, equation: str) -> Tensor:
    if operands[0].dtype.kind == "V":
        raise NotImplementedError(f"its einsum takes no {operands[0].dtype}")
    return xp.asarray(xp.einsum(equation, *operands))


@family.kernel
def gemm(
    xp: ModuleType,
    a: Tensor,
    b: Tensor,
    c: Tensor = None,
    *,
    alpha: float = 1.0,
    beta: float = 1.0,
    trans_a: bool = False,
    trans_b: bool = False,
) -> Tensor:
    wide = xp.promote_types(a.dtype, "float32")
    y = alpha * ((a.T if trans_a else a).astype(wide) @ (b.T if trans_b else b).astype(wide))
    return (y if c is None else y + beta * xp.broadcast_to(c, y.shape).astype(wide)).astype(a.dtype)
