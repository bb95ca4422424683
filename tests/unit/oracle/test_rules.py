"""Each function that a reference may use gives NumPy's value, shape and dtype, and the right gradient."""

import re

import numpy as np
import pytest

import opconform
from oracle_support import PRIMITIVES, RULES, eps, expect_all, expect_gradients, f32, f64, normal, plain

SHAPES = {"x": (3, 4), "z": (3, 4), "w": (4, 2), "v": (4,), "t": (2, 3, 4), "q": (3, 3), "s": ()}
INDICES = {"i": np.array([2, 0, 2, 1]), "j": np.array([[0, 3], [2, 2], [1, 0]])}

# In these tables, a line break or a bar ends a formula.
COPIES = """
x[1] | x[::-1, 1:3] | x[None, ..., 2] | x[i] | x[i, i] | x[:, [1, 1]] | x[x > 0] | x[2, 3] | x[:0] | s[None]
x.T | t.mT | t.transpose(1, 0, 2) | t.transpose((2, 0, 1)) | np.transpose(t) | np.permute_dims(t, (1, 2, 0))
np.matrix_transpose(t) | np.linalg.matrix_transpose(t) | t.swapaxes(0, 2) | np.moveaxis(t, 0, -1)
x.reshape(2, 6) | x.reshape((-1,)) | np.reshape(x, (4, 3), order="F") | x.reshape(4, 3, order="F")
x.ravel() | x.T.ravel() | x.ravel("F") | x.flatten() | x.flatten("F") | x.copy() | np.copy(x)
x[None].squeeze() | np.squeeze(x[:, None], 1) | np.expand_dims(x, (0, 2))
np.atleast_1d(s) | np.atleast_2d(v)
np.flip(t, 1) | np.fliplr(x) | np.flipud(x) | np.rot90(x) | np.roll(x, 5) | np.roll(t, (1, -1), (0, 2))
np.broadcast_to(v, (2, 4)) | np.broadcast_arrays(x, v) | np.repeat(x, 2, 0)
v.repeat(i) | np.tile(x, (2, 1, 2))
np.tril(t, -1) | np.triu(x, 1) | np.diag(v) | np.diag(x, 1) | np.diagonal(t, 1, 1, 2) | x.diagonal()
np.delete(x, 1, 1)
np.split(x, [1, 1, 3], 1) | np.array_split(v, 3) | np.hsplit(x, 2) | np.vsplit(x, 3) | np.unstack(t, axis=1)
np.concatenate([x, z, x], 1) | np.concat([x, v], axis=None) | np.stack([x, z], -1) | np.hstack([v, s])
np.vstack([x, v]) | np.dstack([x, z]) | np.column_stack([w, v]) | np.append(x, v) | np.append(x, z, 0)
np.take(x, i) | np.take(x, j, 1) | x.take(i + 3, 0, mode="wrap") | np.take_along_axis(x, j, 1)
np.pad(x, 1) | np.pad(x, [(0, 1), (2, 0)], constant_values=1.5)
np.pad(v, 2, "edge") | np.pad(x, 2, "reflect") | np.pad(v, 5, "symmetric") | np.pad(v, 5, mode="wrap")
np.lib.stride_tricks.sliding_window_view(x, (2, 2)) | np.real(x) | x.real
np.imag(x) | np.conjugate(x) | x.conj()
np.zeros_like(x) + v | np.ones_like(x) * v | np.full_like(x, s) | np.full_like(x, 2, shape=(4,)) * v
np.array([v, 2 * v]) | np.asarray(x) | np.array([[s, v[0]], [v[1], s]]) | list(x) | np.full((2,), s)
x * np.shape(x)[0] * np.ndim(x) * np.size(x, 1) * len(x)
"""
ASSIGNMENTS = """
y = np.zeros((3, 4), x.dtype); y[1] = v; y[:, 0] = x[:, 1]; y
y = np.empty_like(x); y[...] = v; y
y = np.ones((3, 4), x.dtype); y[:2] *= x[1:]; y
y = x.copy(); y[y > 0] = 0; y | y = x.copy(); y[y > 0] = z[y > 0]; y | y = x.copy(); y[i[:2]] = z[:2]; y
y = x.copy(); y += z; y *= y; y -= v; y /= 3; y | y = x * 2; y[1:] += y[:-1]; y | y = x * x; y **= 2; y
y = x * 2; y[0][1] = s; y | y = x * 2; row = y[0]; row += v; y | y = x * 2; y.T[0] = s; y
y = x * 2; y.reshape(-1)[3] = s; y | y = x * 2; y.flatten()[3] = s; y | y = x * 2; y[i][0] = s; y
y = x * 2; row = y[0]; y[0] = v; row
y = x * 2; row = y[0]; y[0, 0] = s; row[1] = s; y
y = x * 2; kept = y.copy(); y[0] = v; kept
y = x * 2; kept = np.clip(y, None, None); kept[0] = v; y
y = x * 2; kept = np.array(y); kept[0] = v; y
y = x * 2; np.split(y, 3)[0][...] = v; y
y = x * 2; e = y * y; y[0] = v; e + y
y = x * 2; np.add(x, z, out=y); y
y = x.copy(); np.put_along_axis(y, j[:, :1], z[:, :1], 1); y
y = v.copy(); np.add.at(y, i, x[0]); y | y = x.copy(); np.add.at(y, (i, i), s); y
"""
SUMS = """
x.sum() | np.sum(t, (0, 2), keepdims=True) | t.sum(-1) | np.sum(x, ())
s.sum() | x[:0].sum(0) | x.sum(initial=2)
np.add.reduce(x) | np.add.reduce(x, 1, keepdims=True) | np.trace(x, 1) | t.trace(0, 1, 2)
np.cumsum(x) | t.cumsum(1) | np.cumulative_sum(v) | np.cumulative_sum(x, axis=-1, include_initial=True)
np.median(x) | np.median(x, 1, keepdims=True) | np.ptp(x, 0) | np.nansum(x, 1) | np.nanmean(x) | np.sinc(x)
np.nan_to_num(x) | max(x[0, 0], x[0, 1]) | min(0.25, x[0, 0]) + x | special.xlog1py(x, x * x)
x * np.linspace(0, 1, 4, dtype=x.dtype) | x[:, np.arange(3) // 2]
x.mean() | np.mean(t, (1, 2)) | np.var(x, 1) | x.var(ddof=1) | np.std(x, 0, correction=1, keepdims=True)
np.var(x, 1, x.dtype) | np.diff(x) | np.diff(x, 2, 0) | np.diff(x, prepend=s, append=z) | np.diff(x, 0)
np.linalg.norm(x) | np.linalg.norm(x, axis=1) | np.linalg.norm(v, 1) | np.linalg.norm(x, "fro", keepdims=True)
np.linalg.vector_norm(t, axis=(0, 1), ord=3) | np.linalg.vector_norm(x, ord=inf)
np.linalg.vector_norm(x, ord=0)
np.linalg.vector_norm(x, axis=0, ord=-inf) | np.linalg.vector_norm(x, ord=-1)
np.linalg.vector_norm(v, ord=0.5)
x.prod() | np.prod(t, (0, 2)) | np.prod(x, 1, keepdims=True)
x[:0].prod(0) | np.multiply.reduce(x) | s.prod()
np.cumprod(x) | x.cumprod(1) | np.cumulative_prod(x, axis=0, include_initial=True)
np.prod(x * (x > -0.5), 1) | np.cumprod(x * (x > 0), 1)
"""
CONTRACTIONS = """
x @ w | t @ w | v @ w | x @ v | v @ v
t @ t.mT | t @ v | v @ t.mT | x[:, :0] @ w[:0] | np.linalg.matmul(q, t)
np.matmul(q, q) | np.dot(x, w) | x.dot(v) | np.dot(t, t.mT) | np.dot(s, x) | np.inner(x, z) | np.inner(s, v)
np.outer(x, v) | np.linalg.outer(v, v) | np.vecdot(x, v) | np.linalg.vecdot(x, z, axis=0)
np.tensordot(t, x) | np.tensordot(x, w, 1)
np.tensordot(v, v, 0) | np.linalg.tensordot(t, x, axes=([2, 1], [1, 0]))
np.einsum("ij,jk->ik", x, w) | np.einsum("ij,jk", x, w) | np.einsum("ba", x) | np.einsum("ii", q)
np.einsum("ii->i", q) | np.einsum("ij->", x) | np.einsum("ij,ij->i", x, z) | np.einsum("i,j->ji", v, v)
np.einsum("...j,jk->...k", t, w) | np.einsum("...j,...j", t, x)
np.einsum("i...->...", t) | np.einsum(",i", s, v)
np.einsum("hi, ij, jk -> kh", q, x, w, optimize=True) | np.einsum("bij,bkj->bik", t, t)
np.einsum("ii,ij->j", q, x)
np.einsum("ij,ij->ij", x, z[:1]) | np.einsum("ij,ij->i", x, z[:, :1]) | np.einsum("aB,B", x, v)
"""
CHOICES = """
np.where(x > z, x, v) | np.where(x > 0, 1.5, x) | np.where(i, v, 0) | np.select([x > 0.5, x > 0], [x, z], s)
np.maximum(x, z) | np.minimum(x, 0) | np.fmax(x, v) | np.fmin(x, s) | abs(x) | np.absolute(s) | np.fabs(x)
np.clip(x, -0.5, 0.5) | x.clip(0) | np.clip(x, None, z)
np.clip(x, min=v) | np.copysign(x, z) | np.heaviside(x, s)
x.max() | np.amax(t, (0, 1)) | np.amin(x, 1, keepdims=True) | x.min(0, initial=0) | x[:0].max(0, initial=1)
np.maximum.reduce(x) | np.minimum.reduce(x, 1) | np.sort(x) | np.sort(t, 0) | np.sort(x, None)
np.take_along_axis(z, np.argsort(x), 1) | v[v.argmax()] | x * (z > 0)
y = x.copy(); y.sort(); y
"""
FORMULAS = """
np.fft.fftshift(x) | np.fft.ifftshift(x, 1)
np.square(x) | np.reciprocal(x) | np.float_power(abs(x).astype(float), 1.5) | x ** 2
2 ** x | -x + (+z) | x % v
np.deg2rad(x) | np.radians(x) | np.rad2deg(x) | np.degrees(x)
np.round(x) | np.around(x, 1) | (50 * x).round(-1)
special.log_expit(x) | special.logit(special.expit(x)) | special.ndtr(x) | special.xlogy(x, abs(z))
special.softmax(x, 1) | special.softmax(x) | special.log_softmax(x, axis=0) | special.logsumexp(t, (0, 1))
special.logsumexp(x, 1, keepdims=True) | x.astype(np.float64) | np.astype(x, np.float64) * z
"""
REARRANGING = """
np.compress([True, False, True], x, 0) | x.compress(v > 0, 1) | np.extract(z > 0, x) | np.rollaxis(t, 2)
np.diagflat(w) | np.resize(x, (5, 3)) | np.atleast_3d(x) | np.dsplit(t, 2) | x.flat[5] | x.view()
np.insert(x, 1, v, 0) | np.insert(v, [0, 2], s) | np.insert(v, 0, 0) | np.block([[x, z], [z, x]])
np.block([v, s])
np.meshgrid(v, x[:, 0]) | np.meshgrid(v, v, indexing="ij", sparse=True) | np.choose(i, [v, x[0], x[1]])
np.piecewise(x, [x < 0, x > 1], [np.exp, 2, lambda u: u * u]) | np.piecewise(v, v > 0, [np.sqrt])
np.apply_along_axis(np.cumsum, 1, t) | np.apply_along_axis(lambda r, c: np.outer(r, c), -2, t, v)
np.apply_along_axis(np.sum, 0, x) | np.partition(v, 3)[3] | v[np.argpartition(v, 1)[1]]
np.r_[v, 0, v] | np.r_[s, 0:2:3j].astype(s.dtype) | np.c_[x, z] | np.r_["0,2", v, v] | np.linspace(s, v, 3)
np.lib.stride_tricks.as_strided(x, (2, 2, 2), x.strides + x.strides[1:]) | x * x.itemsize / x.nbytes
np.pad(x, 2, "mean") | np.pad(x, (1, 2), "maximum", stat_length=2) | np.pad(v, 1, "minimum")
np.pad(x, 1, "median") | np.pad(x, (2, 3), "linear_ramp", end_values=(1, 2))
np.pad(x, 1, constant_values=(1, 2))
y = x.copy(); y.fill(s); y | y = x.copy(); np.fill_diagonal(y, s); y | y = x.copy(); y.flat[::5] = s; y
y = x.copy(); np.copyto(y, v, where=z > 0); y | y = x.copy(); np.putmask(y, z > 0, v); y
y = x.copy(); np.place(y, z > 0, v); y | y = x.copy(); np.put(y, [1, -1], v); y
y = np.empty_like(x); y[...] = v; y.reshape(-1)[5] = s; y | y = x.T.copy(); y.ravel()[5] = s; y
y = x * 2; y.T.reshape(-1)[5] = s; y | y = x * 2; flat = y.T.reshape(-1); y[0] = v; flat
y = x * 2; np.asarray(y)[0] = v; y | y = x * 2; np.conj(y)[0] = v; y
y = np.eye(3, dtype=x.dtype); y[0] = x[:, 0]; y += q; y | y = np.zeros_like(np.ones(4, v.dtype)); y += v; y
total = v[0]; first = total; total += v[1]; total *= v; total + first
"""
KEYWORDS = """
np.sum(a=x, axis=0) | np.pad(array=v, pad_width=1) | np.append(v, values=x) | np.prod(v, initial=2)
x[np.tril_indices_from(x)] | x[np.triu_indices_from(x, 1)] | q[np.diag_indices_from(q)]
v[np.lexsort((v, i))]
(x.view(f"c{2 * x.itemsize}") * 1j).view(x.dtype) | from scipy import fft; fft.irfft(fft.rfft(x)[:, :1], 4)
from scipy.spatial.distance import cdist; cdist(x, z).astype(x.dtype) | w.shape; np.exp(x * 2) + 1
y = x * 2; np.clip(y, 0, 1, y); y | x.sum(1, None, None, True) | y = np.sqrt(x); np.nan_to_num(y, False); y
y = x * 2; y.astype(y.dtype, copy=False)[0] = v; y
np.divide(x, z, out=np.ones_like(x), where=z > 0) | np.add(x, z, dtype=x.dtype, casting="unsafe", order="C")
np.sum(x, 1, out=np.zeros(3, x.dtype)) | np.clip(x, 0, 1, out=x.copy())
x.dot(w, out=np.empty((3, 2), x.dtype))
x.sum(1, where=z > 0) | np.prod(x, where=z > 0) | x.max(0, where=z > 0, initial=-1) | x.mean(where=z > 0)
np.var(x, where=z > 0) | np.std(x, 1, mean=x.mean(1, keepdims=True))
x.astype(x.dtype, order="C", copy=False)
np.einsum("ij,j", x, v, dtype=x.dtype) | np.concatenate([x, z], dtype=x.dtype)
np.array(v, ndmin=3, order="C")
np.subtract.outer(x, v) | np.maximum.outer(v, w) | np.add.accumulate(x) | np.multiply.accumulate(x, 1)
np.logaddexp.reduce(x, 1) | np.fmax.reduce(x) | np.hypot.reduce(x, 1) | np.subtract.accumulate(v)
np.add.reduceat(x, [0, 3, 1], 1) | np.maximum.reduceat(v, [0, 2])
y = v.copy(); np.subtract.at(y, i, x[0]); y
"""
STATISTICS = """
np.median(t, (0, 2)) | np.quantile(x, 0.3) | np.quantile(t, [0, 0.4, 1], (0, 1), keepdims=True)
np.percentile(x, 90, 1) | np.percentile(x, [30, 60], method="nearest")
np.quantile(v, 0.5, method="midpoint")
np.quantile(v, 0.4, method="lower") | np.quantile(v, 0.4, method="higher") | np.quantile(x, s * s % 1)
np.average(x) | np.average(x, 1, v * v) | np.average(x, weights=z * z, returned=True)
np.average(x, 0, returned=True)
np.cov(x) | np.cov(x, z, rowvar=False, bias=True) | np.cov(v) | np.corrcoef(x) | np.corrcoef(v, x[0])
np.bincount(i, v, 5).astype(v.dtype) | np.histogram(x, [-1, 0, 1], weights=z)[0]
np.nanmax(np.log(x)) | np.nanmin(np.sqrt(x), 1) | np.nanvar(np.sqrt(x)) | np.nanstd(np.sqrt(x), ddof=1)
np.nanprod(np.sqrt(x)) | np.nancumsum(np.sqrt(x), 1) | np.nancumprod(np.sqrt(x))
np.vdot(x, z) | np.matvec(t, v) | np.vecmat(v, w) | np.linalg.multi_dot([q, x, w]) | np.kron(x, w)
np.kron(v, x)
np.mean([x, z], 0) | np.exp([s, v[0]]) | np.linalg.norm([s, v[1]]) | np.add.reduce([x, z]) | np.max([s, v[0]])
"""
SIGNALS = """
np.convolve(x.ravel(), v) | np.convolve(v, x.ravel(), "same") | np.convolve(v, q[0], "valid")
np.convolve(v, x[0], "same") | np.correlate(v, x[0], "same") | np.correlate(v, x.ravel(), "same")
np.correlate(x.ravel(), v) | np.correlate(q[0], v, "full") | np.polyval(v, x)
np.vander(v, 3).astype(v.dtype)
np.interp(x, np.sort(v), z[0]).astype(x.dtype) | np.interp(x, [-1, 0, 1], q[0], 5, s).astype(x.dtype)
np.gradient(x) | np.gradient(t, 2, 3, axis=(1, 2)) | np.gradient(v, 0.5) | np.ediff1d(x)
np.trapezoid(x) | np.trapezoid(x, v) | np.trapezoid(x, z, axis=0)
from scipy import signal; signal.convolve(x, q), signal.correlate(x, w, "same"), signal.convolve(x, w, "same")
from scipy.signal import convolve2d as f; f(x, w, "same"), f(w[:2], x, "valid"), f(x, q, boundary="symm")
from scipy.signal import correlate2d as f; f(x, w, "same", "wrap"), f(w[:2], x, "valid"), f(x, q, fillvalue=2)
import scipy.ndimage as n; n.convolve(x, w[:2]), n.correlate(x, w[:2], mode="mirror"), n.convolve1d(x, v)
import scipy.ndimage as n; n.correlate1d(x, q[0], 0, mode="constant", cval=2), n.uniform_filter(x, (2, 3))
import scipy.ndimage as n; n.gaussian_filter(x, 0.6, mode="nearest"), n.gaussian_filter1d(x, 1, radius=2)
import scipy.ndimage as n; n.maximum_filter(x, 2, mode="wrap"), n.minimum_filter(x, 3, mode="wrap")
"""
SPECIAL = """
np.fix(3 * x) | np.divmod(x, 0.3) | np.modf(3 * x) | np.angle(x) | np.logaddexp2(x, z) | special.softplus(x)
special.exp10(x) | special.exprel(x) | special.cosm1(x) | special.log_ndtr(x) | special.logsumexp(x, 1, z * z)
special.ndtri(special.expit(x)) | special.erfcinv(special.expit(x)) | special.loggamma(x * x)
special.gamma(x * x + 0.5) | special.gamma(np.tanh(x) / 4 - 0.5) | special.rgamma(x) | special.entr(abs(x))
special.beta(abs(x) + 1, abs(z) + 1) | special.betaln(abs(x), abs(z)) | special.huber(abs(s), x)
special.rel_entr(abs(x), abs(z)) | special.kl_div(abs(x), abs(z)) | special.pseudo_huber(abs(s), x)
special.boxcox(abs(x), s) | special.boxcox1p(abs(x), 0)
"""
PYTHON = """
x * float(s) | x * v[0].item() | x * x.item(5) | x * x.tolist()[1][2] | x * max(v) | x * min(v[0], v[1], 0.5)
x * sum(v) | x * round(v[0], 1) | x[int(abs(s)) % 3] | x * round(s * 10) | np.float64(x).astype(x.dtype)
import math; x * (math.exp(s) + math.log(s * s, 3) + math.atan2(s, 2) + math.erf(s) + math.pow(2, s))
import math; x * (math.hypot(s, 1, 2) + math.fsum(e for e in v) + math.floor(s) + math.lgamma(s))
from math import erf; np.vectorize(erf)(x).astype(x.dtype) | np.vectorize(lambda a, b: max(a, b))(x, v)
import numpy; from numpy import zeros; y = zeros(4, v.dtype); y[:] = numpy.array(list(v)); y
import copy; copy.deepcopy(x) * x | np.fromiter((e * e for _, e in np.ndenumerate(x)), x.dtype)
x if int(s > 0) else -x | x * isinstance(x, np.ndarray) * isinstance(s + 1, np.floating) * np.isscalar(s + 1)
x.astype(np.result_type(x, 1.0)) * np.isrealobj(x) + np.iscomplexobj(x) | x * {2: 5, 0: 7}[i[0]]
"""
WITHOUT_GRADIENT = """
np.isclose(x, z, atol=0.5) | np.allclose(x, z) | np.array_equal(x, x) | np.digitize(x, np.sort(v))
np.nanargmax(np.log(x)) | np.nanargmin(np.log(x), 1) | np.histogram(x, 3) | np.histogram(x, 4, (-1, 1))[0]
np.logical_and.reduce(x > -1) | np.logical_or.reduce([x > 0, z > 0]) | np.less.outer(v, v)
np.any(x > 0, where=z > 0)
y = np.zeros(3, int); np.bitwise_or.at(y, i, i + 1); y | y = np.tri(3, 4, dtype=bool); y &= x > 0; y
x.view(f"i{x.itemsize}") | (x.view(f"i{x.itemsize}") & -256).view(x.dtype) | np.pad(j, 1, "maximum")
y = x.copy(); y.partition(1); y[:, 1] | from scipy.ndimage import median_filter; median_filter(x, (2, 3))
np.less(x, z) | np.less_equal(x, v) | np.greater(x, 0)
np.greater_equal(x, x) | np.equal(x, z) | np.not_equal(x, 0)
np.logical_and(x > 0, z) | np.logical_or(x > 0, z > 0) | np.logical_xor(x > 0, v > 0) | np.logical_not(x > 0)
np.isnan(np.log(x)) | np.isinf(x / 0) | np.isfinite(np.sqrt(x)) | np.isposinf(x / 0) | np.isneginf(x / 0)
np.signbit(x) | np.nextafter(x, z) | np.any(x > 1, 0) | (x > -1).all() | np.count_nonzero(x > 0, 1)
x.argmax() | np.argmin(x, 1, keepdims=True) | x.argsort() | np.argsort(x, 0, stable=True) | np.where(x > 0)
np.nonzero(x > 0) | np.flatnonzero(x > 0) | np.argwhere(x > 0) | np.searchsorted(np.sort(v), x, "right")
np.isin(x, x[0])
np.unique(x) | np.unique(j, return_counts=True)
np.sort(np.unique_values(j)) | np.unique_counts(j) | np.unique_inverse(x) | np.unique_all(j)
np.maximum.accumulate(x) | np.minimum.accumulate(x, 1) | np.fmax.accumulate(v) | np.fmin.accumulate(v)
np.bitwise_and(j, 2) | np.bitwise_or(j, 4) | np.bitwise_xor(j, j[0]) | np.invert(j) | ~(x > 0) & (z > 0)
np.left_shift(j, 3) | np.right_shift(-j, 1) | -j // 2 | -j % 3
np.fmod(-j, 3) | j ** 3 | np.sign(j - 1) | abs(j - 2)
j.sum(1) | j.prod(0) | j.cumsum() | j @ j.T | np.diff(x > 0) | np.bincount(i) | np.round(j) | np.clip(j, 1, 2)
np.round(j * 17, -1) | np.reciprocal(j + 1) | np.square(j) | np.floor(j) | np.pad(j, 1, constant_values=7)
(3 * x).astype(np.int32) | x.astype(bool) | j.astype(np.uint8) + 1 | j.astype(np.float32) | (x > 0).sum()
np.pad(x > 0, 1, constant_values=1) | np.pad(j.astype(np.int8), 1, constant_values=1.0) | np.rint(j)
"""


def listed(*tables):
    return [formula for table in tables for formula in re.split(r"\n| \| ", table.strip())]


DIFFERENTIABLE = listed(COPIES, ASSIGNMENTS, SUMS, CONTRACTIONS, CHOICES, FORMULAS)
DIFFERENTIABLE += listed(REARRANGING, KEYWORDS, STATISTICS, SIGNALS, SPECIAL, PYTHON)
ALL = DIFFERENTIABLE + listed(WITHOUT_GRADIENT)


# A float64 that no input asks for is the reference's own care.
WIDENING = r"astype\((x, )?(np.float64|float)\)|\.cov\(|corrcoef|quantile\(t"


def inputs_of(formula, dtype):
    names = set(re.findall(r"\b\w\b", re.sub(r'".*?"', "", formula)))
    floats = {name: normal(shape, dtype, seed) for seed, (name, shape) in enumerate(SHAPES.items())}
    return {name: values for name, values in (floats | INDICES).items() if name in names}


def outputs_of(formula, inputs):
    found = plain(formula, **inputs)
    return [np.asarray(y) for y in (found if isinstance(found, tuple | list) else [found])]


def differences(formula, inputs, name, dy, step=2.0**-13):
    """The gradient by a five-point stencil, whose error is near step⁴."""

    def loss(index, shift):
        moved = inputs[name].copy()
        moved[index] += shift
        return sum(
            (y * g).sum() for y, g in zip(outputs_of(formula, inputs | {name: moved}), dy, strict=True)
        )

    slopes = [
        (8 * (loss(index, step) - loss(index, -step)) - loss(index, 2 * step) + loss(index, -2 * step))
        for index in np.ndindex(inputs[name].shape)
    ]
    return np.reshape(slopes, inputs[name].shape) / (12 * step)


def test_every_rule_is_tried():
    text = " ".join(ALL)
    homes = {name: getattr(rule, "func", rule).__module__ for name, rule in RULES.items()}
    tried_elsewhere = re.compile(r"oracle\.(linalg|complex|rules\.(scans|exponents|ufunc_methods))")
    names = [name for name, home in homes.items() if not tried_elsewhere.search(home)]
    untried = {name for name in names if not re.search(rf"\.{re.escape(name)}\b", text)}
    assert untried - set(PRIMITIVES) == {"getitem", "setitem"}


@pytest.mark.parametrize("dtype", [f32, f64])
@pytest.mark.parametrize("formula", ALL)
def test_result_is_numpys(formula, dtype):
    inputs = inputs_of(formula, dtype)
    for expected, y in zip(expect_all(formula, **inputs), outputs_of(formula, inputs), strict=True):
        y = y.astype(dtype) if re.search(WIDENING, formula) else y
        assert (expected.value.shape, expected.dtype) == (y.shape, y.dtype)
        assert expected.compare(y).wrong is None
        assert (expected.allowance <= 1000 * eps(dtype) * (1 + np.abs(expected.value))).all()


@pytest.mark.parametrize("formula", DIFFERENTIABLE)
def test_gradient_is_that_of_differences(formula):
    inputs = inputs_of(formula, f64)
    dy = tuple(normal(y.shape, f64, 99 + seed) for seed, y in enumerate(outputs_of(formula, inputs)))
    is_tuple = isinstance(plain(formula, **inputs), tuple | list)
    for name, expected in expect_gradients(formula, dy if is_tuple else dy[0], **inputs).items():
        slopes = differences(formula, inputs, name, dy)
        np.testing.assert_allclose(expected.value.astype(f64), slopes, rtol=1e-6, atol=1e-8, strict=True)
        assert (expected.allowance <= 1e-10 * (1 + np.abs(slopes))).all()


def test_a_real_attribute_compares_with_text_and_none(tmp_path):
    spec = tmp_path / "norm.yaml"
    spec.write_text(
        "op: norm\ndtypes: float32\ninputs: x\nattributes: {p: {default: 2.0}}\n"
        "reference: x if p in (None, 'fro') else np.linalg.norm(x, p, axis=-1)"
    )
    opconform.assert_conforms(spec, np.float32(5), np.float32([3, 4]))
