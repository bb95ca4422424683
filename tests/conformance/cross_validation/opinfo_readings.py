"""How a call in PyTorch's OpInfo reads as a call of ours. Each reading has PyTorch's signature.

They are written apart from the torch backend's adapters, and go the other way. One that returns nothing
has met an option that our operator lacks.
"""

from dataclasses import dataclass
from typing import Any

READINGS = {}


@dataclass
class Call:
    op: str
    tensors: tuple
    attributes: dict[str, Any]


def call(op, /, *tensors, **attributes):
    return Call(op, tensors, attributes)


def reads(*names):
    """A reading is given our name, which follows a colon where it is not the last part of PyTorch's."""

    def add(reading):
        for name in " ".join(names).split():
            theirs, _, ours = name.partition(":")
            READINGS[theirs] = ours or theirs.rpartition(".")[2], reading
        return reading

    return add


def has_axis(x, dim):
    """PyTorch lets a scalar have an axis 0, and reads no axes as all of them."""
    return dim is None or (x.ndim > 0 and dim not in ((), []))


@reads(
    "abs acos acosh asin asinh atan atanh bitwise_not:bitwise_invert ceil conj_physical:conj cos cosh",
    "digamma erf erfc erfinv exp exp2 expm1 floor imag isfinite isinf isnan lgamma log log10 log1p log2",
    "logical_not neg:negative positive real reciprocal round rsqrt sgn:sign sigmoid sign signbit sin",
    "sinc sinh sqrt square tan tanh trunc",
    "atan2 bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor copysign",
    "eq:equal floor_divide fmod ge:greater_equal gt:greater hypot le:less_equal lt:less logaddexp",
    "logical_and logical_or logical_xor maximum minimum mul:multiply ne:not_equal nextafter pow",
    "remainder xlogy lerp true_divide:divide add sub:subtract",
    "matmul mm:matmul bmm:matmul mv:matmul outer mT:matrix_transpose",
    "linalg.det linalg.slogdet linalg.inv linalg.svdvals linalg.eig linalg.eigvals",
)
def _of_tensors(op, *tensors, **options):
    return not options and call(op, *tensors)


@reads("clamp:clip")
def _clip(op, x, min=None, max=None):
    return call(op, x, min, max)


@reads("where")
def _where(op, x1, condition, x2):  # OpInfo puts the condition second
    return call(op, condition, x1, x2)


@reads("logit")
def _logit(op, x, eps=None):
    return (eps is None or eps <= 0.5) and call(op, x, eps=eps)  # past that, the bounds cross


@reads("nan_to_num")
def _nan_to_num(op, x, **options):
    return call(op, x, **{name: value for name, value in options.items() if value is not None})


@reads("sum prod mean amax:max amin:min all any argmax argmin count_nonzero logsumexp")
def _reduction(op, x, dim=None, keepdim=False, dtype=None):
    return has_axis(x, dim) and not dtype and call(op, x, axis=dim, keepdims=keepdim)


@reads("var std")
def _spread(op, x, dim=None, keepdim=False, correction=None, unbiased=True):
    if isinstance(dim, bool):
        dim, unbiased = None, dim
    correction = int(unbiased) if correction is None else correction
    return has_axis(x, dim) and call(op, x, axis=dim, keepdims=keepdim, correction=correction)


@reads("linalg.vector_norm")
def _vector_norm(op, x, ord=2, dim=None, keepdim=False):
    return has_axis(x, dim) and x.numel() and call(op, x, axis=dim, keepdims=keepdim, ord=ord)


@reads("cumsum:cumulative_sum cumprod:cumulative_prod cummax cummin logcumsumexp")
@reads("unbind:unstack unsqueeze:expand_dims flip")
def _along(op, x, dim=0, dims=None, dtype=None):
    axis = dim if dims is None else dims
    return has_axis(x, axis) and not dtype and call(op, x, axis=axis)


@reads("softmax log_softmax")
def _softmax(op, x, dim, dtype=None):
    return x.ndim and x.shape[dim] and not dtype and call(op, x, axis=dim)


@reads("diff")
def _diff(op, x, n=1, dim=-1, prepend=None, append=None):
    length = sum(part.shape[dim] for part in (x, prepend, append) if part is not None)
    return 0 < n <= length and call(op, x, prepend, append, axis=dim, n=n)


@reads("argsort")
def _argsort(op, x, dim=-1, descending=False, stable=False):
    return x.ndim and call(op, x, axis=dim, descending=descending, stable=stable)


@reads("msort:sort")
def _sort(op, x):
    return x.ndim and call(op, x, axis=0)


@reads("topk")
def _topk(op, x, k, dim=-1, largest=True, sorted=True):
    return x.ndim and sorted and call(op, x, k=k, axis=dim, largest=largest)


@reads("searchsorted")
def _searchsorted(op, x1, x2, out_int32=False, right=False, side=None, sorter=None):
    side = side or ("right" if right else "left")
    return x1.ndim == 1 and not out_int32 and call(op, x1, x2, sorter, side=side)


@reads("isin")
def _isin(op, x1, x2):
    return call(op, x1, x2)


@reads("nonzero")
def _nonzero(op, x, as_tuple=False):
    return x.ndim and as_tuple and call(op, x)


@reads("unique")
def _unique(op, x, sorted, return_inverse, return_counts, dim):
    kind = {(0, 0): "values", (1, 0): "inverse", (0, 1): "counts"}.get((return_inverse, return_counts))
    return dim is None and kind and call(f"unique_{kind}", x)


@reads("cat:concat stack")
def _join(op, arrays, dim=0):
    return len({x.ndim for x in arrays}) == 1 and call(op, arrays, axis=dim)  # cat skips an empty vector


@reads("broadcast_to reshape permute:permute_dims movedim:moveaxis tile")
def _by_position(op, x, *attributes):
    return call(op, x, *attributes)


@reads("tril triu")
def _triangle(op, x, diagonal=0):
    return call(op, x, k=diagonal)


@reads("squeeze")
def _squeeze(op, x, dim=None):
    axes = (dim,) if isinstance(dim, int) else dim
    return x.ndim and axes and all(x.shape[axis] == 1 for axis in axes) and call(op, x, axis=dim)


@reads("roll")
def _roll(op, x, shifts, dims=None):
    return call(op, x, shift=shifts, axis=dims)


@reads("repeat_interleave:repeat")
def _repeat(op, x, repeats, dim=None, output_size=None):
    if isinstance(repeats, int):
        return call(op, x, repeats=repeats, axis=dim)
    return call("repeat_by", x, repeats.reshape(-1), axis=dim)


@reads("split_with_sizes:split")
def _split(op, x, sizes, dim=0):
    return call(op, x, sizes=sizes, axis=dim)


@reads("index_select:take gather:take_along_axis")
def _gather(op, x, dim, index):
    if not x.ndim or index.ndim != (1 if op == "take" else x.ndim):
        return None
    is_whole = op == "take" or x.sum(dim).shape == index.sum(dim).shape  # gather may read a corner of x
    return is_whole and call(op, x, index, axis=dim)


@reads("scatter_add scatter:scatter_elements")
def _scatter(op, x, dim, index, src, **options):
    fits = x.ndim and getattr(src, "shape", None) == index.shape and not options
    return fits and call(op, x, index, src, axis=dim)


@reads("fft.fft fft.ifft fft.rfft fft.irfft fft.hfft fft.ihfft")
def _transform(op, x, n=None, dim=-1, norm=None):
    return call(op, x, n=n, axis=dim, norm=norm or "backward")


@reads("fft.fftn fft.ifftn fft.rfftn fft.irfftn")
def _transform_many(op, x, s=None, dim=None, norm=None):
    return call(op, x, s=s, axes=(dim,) if isinstance(dim, int) else dim, norm=norm or "backward")


@reads("fft.fftshift fft.ifftshift")
def _shift(op, x, dim=None):
    return call(op, x, axes=dim)


@reads("addmm:gemm")
def _gemm(op, c, a, b, alpha=1, beta=1):
    is_real = not isinstance(alpha, complex) and not isinstance(beta, complex)
    return is_real and call(op, a, b, c, alpha=alpha, beta=beta)


@reads("linalg.vecdot linalg.cross")
def _of_vectors(op, x1, x2, dim=-1):
    return call(op, x1, x2, axis=dim - x1.ndim * (dim >= 0))


@reads("tensordot")
def _tensordot(op, x1, x2, dims):
    return call(op, x1, x2, axes=dims if isinstance(dims, int) else tuple(map(tuple, dims)))


@reads("einsum")
def _einsum(op, operands, equation):
    return call(op, list(operands), equation=equation)


@reads("linalg.diagonal trace")
def _diagonal(op, x, offset=0, dim1=-2, dim2=-1):
    return (dim1 % x.ndim, dim2 % x.ndim) == (x.ndim - 2, x.ndim - 1) and call(op, x, offset=offset)


@reads("linalg.cholesky linalg.qr linalg.svd linalg.matrix_power")
def _by_the_same_names(op, x, *attributes, **options):
    return call(op, x, *attributes, **options)


@reads("linalg.eigh linalg.eigvalsh")
def _hermitian(op, x, UPLO="L"):
    """PyTorch reads one triangle, and its samples have anything in the other."""
    half = x.tril(-1) if UPLO == "L" else x.triu(1)
    return call(op, half + half.mH + x.diagonal(0, -2, -1).real.diag_embed())


@reads("linalg.pinv linalg.matrix_rank")
def _with_cutoff(op, x, rtol=None, **options):
    is_plain = all(option is None for option in options.values())
    return is_plain and not hasattr(rtol, "shape") and call(op, x, rtol=rtol)


@reads("linalg.solve")
def _solve(op, x1, x2):
    return (x2.ndim == 1 or x2.shape != x1.shape[:-1]) and call(op, x1, x2)  # else a stack of vectors


@reads("linalg.matrix_norm")
def _matrix_norm(op, x, ord, dim, keepdim):
    return tuple(dim) == (-2, -1) and call(op, x, ord=ord, keepdims=keepdim)
