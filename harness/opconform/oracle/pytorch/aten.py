"""PyTorch's basic operators, in NumPy. A rule takes the arguments of the ATen schema.

It need not mind the result's dtype, nor axes of length one. It may leave out the later results, or return
NotImplemented, and PyTorch's own decomposition is then followed, as it is where there is no rule.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from opconform.oracle.complex.array import Complex
from opconform.oracle.opening import open_where
from opconform.oracle.operands import as_float, track
from opconform.oracle.rules.casts import astype
from opconform.oracle.rules.copies import plain
from opconform.oracle.rules.derived import logsumexp
from opconform.oracle.trace import Untrackable
from opconform.oracle.tracked import Tracked, dispatch

# These only move elements, and need no rule.
COPYING = {
    *("cat", "stack", "flip", "roll", "repeat", "tril", "triu", "diag_embed", "index", "_unsafe_index"),
    *(
        "index_select",
        "take",
        "masked_select",
        "masked_scatter",
        "index_copy",
        "slice_scatter",
        "select_scatter",
    ),
    *("diagonal_scatter", "pixel_shuffle", "pixel_unshuffle", "channel_shuffle", "im2col", "block_diag"),
    *(f"{kind}_pad{rank}d" for kind in ("reflection", "replication") for rank in (1, 2, 3)),
    *(f"{kind}{rank}d" for kind in ("upsample_nearest", "_upsample_nearest_exact") for rank in (1, 2, 3)),
}
_ALIKE = (
    *(
        "abs",
        "signbit",
        "floor",
        "ceil",
        "trunc",
        "sqrt",
        "exp",
        "exp2",
        "expm1",
        "log",
        "log2",
        "log10",
    ),
    *(
        "log1p",
        "sin",
        "cos",
        "tan",
        "sinh",
        "cosh",
        "tanh",
        "asin",
        "acos",
        "atan",
        "asinh",
        "acosh",
        "atanh",
    ),
    *(
        "atan2",
        "hypot",
        "copysign",
        "nextafter",
        "logaddexp",
        "logaddexp2",
        "maximum",
        "minimum",
        "fmax",
        "fmin",
    ),
    *(
        "remainder",
        "fmod",
        "floor_divide",
        "isnan",
        "isinf",
        "isposinf",
        "isneginf",
        "sinc",
        "angle",
        "heaviside",
    ),
    *(
        "deg2rad",
        "rad2deg",
        "logical_and",
        "logical_or",
        "logical_xor",
        "logical_not",
        "bitwise_and",
        "where",
    ),
    *(
        "bitwise_or",
        "bitwise_xor",
        "bitwise_not",
        "bitwise_left_shift",
        "bitwise_right_shift",
        "frexp",
        "vdot",
    ),
)
_RENAMED = {
    **{"neg": np.negative, "mul": np.multiply, "conj_physical": np.conj},
    **{"eq": np.equal, "ne": np.not_equal, "lt": np.less, "le": np.less_equal, "gt": np.greater},
    **{"ge": np.greater_equal, "__lshift__": np.left_shift, "__rshift__": np.right_shift},
    **dict.fromkeys(("mm", "bmm", "mv", "dot"), np.matmul),
    **{"sigmoid": special.expit, "erf": special.erf, "erfc": special.erfc, "erfinv": special.erfinv},
    **{"lgamma": special.gammaln, "digamma": special.psi, "xlogy": special.xlogy},
    **{f"special_{name}": getattr(special, name) for name in ("xlog1py", "entr", "ndtri", "log_ndtr")},
}
RULES: dict[str, Callable[..., Any]] = {name: getattr(np, name) for name in _ALIKE} | _RENAMED


def aten(*names: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    def register(function: Callable[..., Any]) -> Callable[..., Any]:
        RULES.update(dict.fromkeys(names, function))
        return function

    return register


def _times(factor: Any, x: Any) -> Any:
    return x if isinstance(factor, int | float) and factor == 1 else factor * x


def _in(x: Any, dtype: Any) -> Any:
    return x if dtype is None else astype(x, dtype)


def _axes(x: Tracked, dim: Any) -> Any:
    """An empty list means all, and a scalar has an axis 0."""
    return None if dim is None or dim == [] or not x.ndim else dim if isinstance(dim, int) else tuple(dim)


def _reducing(function: Callable[..., Any]) -> Callable[..., Any]:
    def rule(x: Any, dim: Any = None, keepdim: bool = False, dtype: Any = None) -> Any:
        return function(_in(x, dtype), _axes(x, dim))

    return rule


def _scanning(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda x, dim, dtype=None: function(np.atleast_1d(_in(x, dtype)), dim)


def _filled(x: Any, fill: Any, dtype: Any = None) -> Any:
    """The result's shape is PyTorch's to give."""
    return track(fill) if dtype is None else astype(fill, dtype)


def _with_bias(bias: Any, a: Any, b: Any, beta: Any = 1, alpha: Any = 1) -> Any:
    y = _times(alpha, a @ b)
    return y if beta == 0 else y + _times(beta, bias)


RULES |= {
    "add": lambda a, b, alpha=1: np.add(a, _times(alpha, b)),
    "sub": lambda a, b, alpha=1: np.subtract(a, _times(alpha, b)),
    "rsub": lambda a, b, alpha=1: np.subtract(b, _times(alpha, a)),
    "addcmul": lambda x, a, b, value=1: x + _times(value, a * b),
    "addcdiv": lambda x, a, b, value=1: x + _times(value, a / b),
    # Of NaN, PyTorch gives 0 and other libraries NaN.
    **dict.fromkeys(("sign", "sgn"), lambda x: open_where(x != x, np.sign(x)) if x.is_float else np.sign(x)),
    "reciprocal": lambda x: 1 / x,
    "pow": lambda x, p: x * x if isinstance(p, int | float) and p == 2 else np.power(x, p),
    "round": lambda x, decimals=0: np.round(x, decimals),
    "frac": lambda x: np.modf(x)[0],
    "clamp": lambda x, low=None, high=None: np.clip(x, low, high),
    "clamp_min": np.maximum,
    "clamp_max": np.minimum,
    "nan_to_num": lambda x, nan=None, *ends: np.nan_to_num(x, True, 0.0 if nan is None else nan, *ends),
    "masked_fill": lambda x, mask, fill: np.where(mask, fill, x),
    "complex": lambda re, im: Complex(*map(track, np.broadcast_arrays(re, im))),
    "polar": lambda size, angle: Complex(size * np.cos(angle), size * np.sin(angle)),
    "clone": lambda x: x,
    "_to_copy": lambda x, dtype=None: _in(x, dtype),
    "copy": lambda x, source, non_blocking=False: astype(source, x.dtype),
    "fill": _filled,
    "full_like": _filled,
    "full": _filled,
    "scalar_tensor": partial(_filled, None),
    "new_full": lambda x, size, fill, dtype=None: _filled(x, fill, dtype),
    **dict.fromkeys(("addmm", "addmv", "baddbmm"), _with_bias),
    **{name: _reducing(getattr(np, name)) for name in ("sum", "mean", "prod", "amax", "amin", "any", "all")},
    **{name: _reducing(getattr(np, name)) for name in ("nansum", "argmax", "argmin", "count_nonzero")},
    "logsumexp": _reducing(logsumexp),
    "cumsum": _scanning(np.cumsum),
    "cumprod": _scanning(np.cumprod),
    "logcumsumexp": _scanning(np.logaddexp.accumulate),
    "linalg_vector_norm": lambda x, order=2, *rest, **named: _reducing(
        lambda x, axis: np.linalg.vector_norm(x, axis=axis, ord=order)
    )(x, *rest, **named),
    "_cdist_forward": lambda a, b, p, mode: np.linalg.vector_norm(
        a[..., None, :] - b[..., None, :, :], axis=-1, ord=p
    ),
    "trace": np.trace,
    "linalg_cross": lambda a, b, dim=-1: np.cross(a, b, axis=dim),
    "nonzero": np.argwhere,
    "bincount": np.bincount,
    "linalg_inv_ex": lambda x, check_errors=False: (np.linalg.inv(x), 0),
    "linalg_cholesky_ex": lambda x, upper=False, check_errors=False: (np.linalg.cholesky(x, upper=upper), 0),
    "_linalg_det": lambda x: (np.linalg.det(x),),
    "_linalg_slogdet": np.linalg.slogdet,
    "linalg_qr": lambda x, mode="reduced": (
        (None, np.linalg.qr(x, "r")) if mode == "r" else np.linalg.qr(x, mode)
    ),
    "linalg_pinv": lambda x, atol=None, rtol=None, hermitian=False: (
        np.linalg.pinv(x, rtol=rtol)
        if not hermitian and (atol is None or not atol.value.any())
        else NotImplemented
    ),
}
aten("zero", "zeros", "zeros_like", "new_zeros")(lambda *_, dtype=None: 0)
aten("empty", "empty_like", "new_empty", "empty_strided", "new_empty_strided")(RULES["zeros"])
aten("ones", "ones_like", "new_ones")(lambda *_, dtype=None: 1)


@aten("div")
def _div(a: Any, b: Any, rounding_mode: str | None = None) -> Any:
    if rounding_mode == "trunc":
        return np.trunc(a / b) if as_float(a) is a or as_float(b) is b else (a - np.fmod(a, b)) // b
    return np.floor_divide(a, b) if rounding_mode else np.divide(a, b)


@aten("var")
def _var(x: Any, dim: Any = None, correction: Any = None, keepdim: bool = False) -> Any:
    return np.var(x, _axes(x, dim), ddof=1 if correction is None else correction)


def _mean_with(spread: Callable[..., Any], x: Any, dim: Any = None, **options: Any) -> Any:
    return spread(x, dim, **options), x.mean(_axes(x, dim))


aten("std")(lambda *arguments, **options: np.sqrt(_var(*arguments, **options)))
RULES |= {f"{name}_mean": partial(_mean_with, RULES[name]) for name in ("var", "std")}


def _extreme(name: str, x: Any, dim: Any = None, keepdim: bool = False) -> Any:
    values = getattr(np, name)(x, _axes(x, dim))
    return values if dim is None else (values, getattr(np, f"arg{name}")(x, _axes(x, dim)))


RULES |= {name: partial(_extreme, name) for name in ("max", "min")}


def _sort(item: Any, dim: int = -1, descending: bool = False, stable: Any = False) -> Any:
    x = np.atleast_1d(item)
    if not descending:
        return np.sort(x, dim), np.argsort(x, dim, stable=stable)
    values, places = _sort(np.flip(x, dim), dim, False, stable)
    return np.flip(values, dim), x.shape[dim] - 1 - np.flip(places, dim)


def _ranked(x: Any, ranks: Any, dim: int, descending: bool = False) -> Any:
    return [np.take(part, ranks, dim) for part in _sort(x, dim, descending)]


RULES |= {
    "sort": _sort,
    "topk": lambda x, k, dim=-1, largest=True, sorted=True: _ranked(x, np.arange(k), dim, largest),
    "kthvalue": lambda x, k, dim=-1, keepdim=False: _ranked(x, k - 1, dim),
}


@aten("median")
def _median(x: Any, dim: Any = None, keepdim: bool = False) -> Any:
    if dim is None:
        return np.sort(x, None)[(x.size - 1) // 2]
    return _ranked(x, (np.atleast_1d(x).shape[dim] - 1) // 2, dim)


@aten("bucketize")
def _bucketize(x: Any, edges: Any, out_int32: bool = False, right: bool = False) -> Any:
    return np.digitize(x, edges, right=not right)


@aten("searchsorted")
def _searchsorted(
    edges: Any, x: Any, out_int32: bool = False, right: bool = False, side: Any = None, sorter: Any = None
) -> Any:
    """It counts, so the edges may stand in any order."""
    at, rows = track(x)[..., None], edges if edges.ndim == 1 else edges[..., None, :]
    return (~(at < rows) if right or side == "right" else ~(at <= rows)).sum(-1)


@aten("constant_pad_nd")
def _pad(x: Any, pad: list[int], value: Any = 0) -> Any:
    widths = np.reshape(pad + [0, 0] * (x.ndim - len(pad) // 2), (-1, 2))[::-1]
    y = np.pad(x, np.maximum(widths, 0), constant_values=value)
    crops = zip(np.maximum(-widths, 0), y.shape, strict=True)
    return y[tuple(slice(before, size - after) for (before, after), size in crops)]


@aten("embedding")
def _embedding(
    weight: Any, indices: Any, padding_idx: int = -1, by_frequency: bool = False, sparse: bool = False
) -> Any:
    if by_frequency and weight.node:
        raise Untrackable("the oracle has no rule for scale_grad_by_freq", "scale the gradient by hand")
    y = weight[indices]
    return y if padding_idx < 0 else np.where((indices == padding_idx)[..., None], y.detached(), y)


def _cropped(x: Any, index: Any, but: int | None = None) -> Any:
    """An index may be smaller than the tensors that it goes with."""
    key = tuple(slice(None if axis == but else size) for axis, size in enumerate(index.shape))
    return x[key] if np.ndim(x) else x


aten("gather")(
    lambda x, dim, index, sparse_grad=False: np.take_along_axis(_cropped(x, index, dim % x.ndim), index, dim)
)

_UFUNCS: dict[str, Any] = {"add": np.add, "sum": np.add, "multiply": np.multiply, "prod": np.multiply}
_UFUNCS |= {"amax": np.maximum, "amin": np.minimum}


def _updated(x: Any, key: Any, new: Any, reduce: str | None) -> Any:
    y = x.copy()
    if reduce:
        _UFUNCS[reduce].at(y, key, new)
    else:
        y[key] = new
    return y


@aten("scatter")
def _scatter(x: Any, dim: int, index: Any, source: Any, reduce: str | None = None) -> Any:
    key: list[Any] = list(np.indices(index.shape, sparse=True))
    key[dim] = plain(index)
    return _updated(x, tuple(key), _cropped(source, index), reduce)


@aten("scatter_reduce")
def _scatter_reduce(x: Any, dim: int, index: Any, source: Any, reduce: str, include_self: bool = True) -> Any:
    if not include_self and reduce in ("amax", "amin") and not x.is_float:
        return NotImplemented
    scatter = partial(_scatter, dim=dim, index=index)
    neutral = {"prod": 1, "amax": -np.inf, "amin": np.inf}.get(reduce, 0)
    start = x if include_self else scatter(x, source=neutral)
    if reduce != "mean":
        return scatter(start, source=source, reduce=reduce)
    counts = scatter(track(np.full(x.shape, int(include_self))), source=1, reduce="add")
    total = scatter(start, source=source, reduce="add")
    divisor = np.maximum(counts, 1)
    return np.divide(total, divisor) if x.is_float else np.floor_divide(total, divisor)


@aten("index_put", "_unsafe_index_put")
def _index_put(x: Any, indices: Any, values: Any, accumulate: bool = False) -> Any:
    key = tuple(slice(None) if index is None else index for index in indices)
    return _updated(x, key[0] if len(key) == 1 else key, values, "add" if accumulate else None)


def _along(x: Any, dim: int, index: Any) -> Any:
    return (*[slice(None)] * (dim % x.ndim), index.reshape(-1))


@aten("index_add")
def _index_add(x: Any, dim: int, index: Any, new: Any, alpha: Any = 1) -> Any:
    return _updated(x, _along(x, dim, index), _times(alpha, new), "add")


aten("index_fill")(lambda x, dim, index, fill: _updated(x, _along(x, dim, index), fill, None))
aten("scatter_add")(partial(_scatter, reduce="add"))


@aten("_linalg_solve_ex")
def _solve(a: Any, b: Any, left: bool = True, check_errors: bool = False) -> Any:
    if not left:
        return NotImplemented
    is_vector = b.ndim == 1 or b.shape == a.shape[:-1]
    return np.linalg.solve(a, b[..., None] if is_vector else b), None, None, 0


@aten("_linalg_svd")
def _svd(x: Any, full_matrices: bool = False, has_vectors: bool = True, driver: Any = None) -> Any:
    return np.linalg.svd(x, full_matrices) if has_vectors else (None, np.linalg.svdvals(x))


@aten("_linalg_eigh")
def _eigh(x: Any, triangle: Any = "L", has_vectors: bool = True) -> Any:
    return np.linalg.eigh(x, triangle) if has_vectors else [np.linalg.eigvalsh(x, triangle)]


@aten("_unique2")
def _unique(x: Any, sorted: bool = True, return_inverse: bool = False, return_counts: bool = False) -> Any:
    values, inverse, counts = np.unique(
        x.detached(), return_inverse=True, return_counts=True, equal_nan=False
    )
    return values, inverse if return_inverse else None, counts if return_counts else None


def _fourier(name: str, x: Any, dim: list[int], normalization: int, sizes: Any = None) -> Any:
    """PyTorch says by how much to divide, and NumPy in which direction."""
    norms = ("forward", "ortho", "backward") if name.startswith("i") else ("backward", "ortho", "forward")
    return dispatch(name, None, (x, sizes, tuple(dim), norms[normalization]), {})


RULES |= {
    "_fft_r2c": lambda x, dim, norm, is_halved: _fourier("rfftn" if is_halved else "fftn", x, dim, norm),
    "_fft_c2c": lambda x, dim, norm, is_forward: _fourier("fftn" if is_forward else "ifftn", x, dim, norm),
    "_fft_c2r": lambda x, dim, norm, last: _fourier(
        "irfftn", x, dim, norm, [*(x.shape[a] for a in dim[:-1]), last]
    ),
}
