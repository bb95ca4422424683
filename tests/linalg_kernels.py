"""Kernels in true float32, right and wrong. The option `variant=NAME` offers one of them, as its operator."""

from types import SimpleNamespace

import numpy as np
import scipy.linalg

RIGHT, WRONG = {}, {}


def _register(table, op, core=None, suffix=""):
    """`core` is the signature of a function that takes one matrix at a time."""

    def register(function):
        def batched(*tensors, **attributes):
            if not all(x.size and x[..., 0, 0].size < 200 for x in tensors):  # the loop is slow
                raise NotImplementedError
            return np.vectorize(lambda *one: function(*one, **attributes), signature=core)(*tensors)

        table[function.__name__] = op, suffix, batched if core else function
        return function

    return register


def _inverse_by_elimination(x, pivots):
    both = np.hstack([x, np.eye(len(x), dtype=x.dtype)])
    for k in range(len(x)):
        best = k + np.argmax(abs(both[k:, k])) * pivots
        both[[k, best]] = both[[best, k]]
        both[k + 1 :] -= both[k + 1 :, k, None] / both[k, k] * both[k]
    for k in reversed(range(len(x))):
        both[k] /= both[k, k]
        both[:k] -= both[:k, k, None] * both[k]
    return both[:, len(x) :]


def _gram_schmidt(x, mode, passes):
    if mode != "reduced" or x.shape[0] < x.shape[1]:
        raise NotImplementedError
    scale = abs(x).max()
    q, r = x / scale, np.zeros((x.shape[1],) * 2, x.dtype)
    for k in range(len(r)):
        for _ in range(passes):
            overlaps = q[:, :k].T @ q[:, k]
            q[:, k] -= q[:, :k] @ overlaps
            r[:k, k] += overlaps
        r[k, k] = np.linalg.norm(q[:, k])
        q[:, k] /= r[k, k]
    return q, r * scale


def _through_half(x):
    """With the precision of float16, but not its range."""
    fraction, exponent = np.frexp(x)
    return np.ldexp(fraction.astype(np.float16).astype(x.dtype), exponent)


def _dropout(x, ratio, training_mode, draws, rescales=True):
    mask = np.asarray(draws >= ratio * training_mode)
    return np.where(mask, x / (1 - ratio * training_mode * rescales), 0).astype(x.dtype), mask


def _uniform(shape):
    return np.random.default_rng().random(shape)


@_register(RIGHT, "inv", "(n,n)->(n,n)")
def textbook_elimination(x):
    return _inverse_by_elimination(x, pivots=True)


@_register(RIGHT, "qr", "(m,n)->(m,k),(k,n)")
def gram_schmidt_twice(x, mode="reduced"):
    return _gram_schmidt(x, mode, passes=2)


@_register(RIGHT, "eigh", "(n,n)->(n),(n,n)")
def descending_with_other_signs(x):
    w, v = scipy.linalg.eigh(x, driver="ev")
    return w[::-1], -v[:, ::-1]


@_register(RIGHT, "svd", "(m,n)->(m,a),(k),(b,n)")
def svd_by_qr_iteration(x, full_matrices=True):
    return scipy.linalg.svd(x, full_matrices, lapack_driver="gesvd")


@_register(RIGHT, "cholesky", "(n,n)->(n,n)")
def lapack_cholesky(x, upper=False):
    return scipy.linalg.cholesky(x, lower=not upper)


@_register(RIGHT, "dropout")
def plain_dropout(x, ratio=0.5, training_mode=False):
    return _dropout(x, ratio, training_mode, _uniform(x.shape))


@_register(WRONG, "inv", "(n,n)->(n,n)")
def no_pivoting(x):
    return _inverse_by_elimination(x, pivots=False)


@_register(WRONG, "inv")
def wrong_past_a_block(x):
    y = np.linalg.inv(x)
    y[..., 64:, :] *= 1.05
    return y


@_register(WRONG, "solve")
def normal_equations(x1, x2):
    if x2.ndim == 1 or not x1.size or not 1e-6 < abs(x1).max() < 1e6 or not (abs(x2) < 1e6).all():
        raise NotImplementedError
    return np.linalg.solve(x1.mT @ x1, x1.mT @ x2)


@_register(WRONG, "svdvals")
def roots_of_eigenvalues(x):
    scale = abs(x).max((-2, -1), initial=1e-30)[..., None]
    unit = x / scale[..., None]
    gram = unit.mT @ unit if x.shape[-1] < x.shape[-2] else unit @ unit.mT
    return np.sqrt(abs(np.linalg.eigvalsh(gram)))[..., ::-1] * scale


@_register(WRONG, "qr", "(m,n)->(m,k),(k,n)")
def gram_schmidt_once(x, mode="reduced"):
    return _gram_schmidt(x, mode, passes=1)


@_register(WRONG, "qr")
def reflectors_left_in_r(x, mode="reduced"):
    q, r = np.linalg.qr(x, mode)
    return q, r + np.tril(r * 0 + 1e-20, -1)


@_register(WRONG, "svd")
def v_for_vh(x, full_matrices=True):
    u, s, vh = np.linalg.svd(x, full_matrices)
    return u, s, vh.mT if full_matrices else vh


@_register(WRONG, "svd")
def ascending(x, full_matrices=True):
    if full_matrices:
        raise NotImplementedError
    u, s, vh = np.linalg.svd(x, False)
    return u[..., ::-1], s[..., ::-1], vh[..., ::-1, :]


@_register(WRONG, "eigh")
def vectors_as_rows(x):
    w, v = np.linalg.eigh(x)
    return w, v.mT


@_register(WRONG, "eigh")
def vectors_in_half(x):
    w, v = np.linalg.eigh(x)
    return w, _through_half(v)


@_register(WRONG, "eigvalsh")
def averaged_with_its_transpose(x):
    mean = (x + x.mT) / 2
    return np.linalg.eigvalsh(mean) if np.isfinite(mean).all() else x[..., 0] * np.nan


@_register(WRONG, "eigvals")
def real_parts_alone(x):
    return np.linalg.eigvals(x).real.astype(np.complex64)


@_register(WRONG, "det")
def input_in_half(x):
    return np.linalg.det(_through_half(x))


@_register(WRONG, "slogdet")
def log_of_det(x):
    det = np.linalg.det(x)
    return np.sign(det), np.log(abs(det))


@_register(WRONG, "cholesky")
def always_lower(x, upper=False):
    return np.linalg.cholesky(x)


@_register(WRONG, "pinv")
def cutoff_for_float64(x, rtol=None):
    return np.linalg.pinv(x, 1e-20 if rtol is None else rtol)


@_register(WRONG, "det", suffix="_grad")
def zero_where_singular(dy, x):
    wide = x.astype(float)
    det = np.linalg.det(wide)[..., None, None]
    inverse = np.linalg.inv(np.where(det == 0, np.eye(x.shape[-1]), wide))
    return ((dy[..., None, None] * det * inverse.mT).astype(x.dtype),)


@_register(WRONG, "eigh", suffix="_grad")
def none_through_the_vectors(dy, x):
    v = np.linalg.eigh(x)[1]
    return ((v * dy[0][..., None, :]) @ v.mT,)


@_register(WRONG, "dropout")
def rate_a_tenth_low(x, ratio=0.5, training_mode=False):
    return _dropout(x, ratio, training_mode, _uniform(x.shape) + ratio / 10)


@_register(WRONG, "dropout")
def no_rescaling(x, ratio=0.5, training_mode=False):
    return _dropout(x, ratio, training_mode, _uniform(x.shape), rescales=False)


@_register(WRONG, "dropout")
def one_mask_for_the_batch(x, ratio=0.5, training_mode=False):
    return _dropout(x, ratio, training_mode, np.broadcast_to(_uniform(x.shape[x.ndim > 1 :]), x.shape))


@_register(WRONG, "dropout")
def stream_restarts_in_each_block(x, ratio=0.5, training_mode=False):
    return _dropout(x, ratio, training_mode, np.resize(_uniform(2048), x.shape))


@_register(WRONG, "bernoulli")
def one_chance_for_all(x):
    chance = np.where((x > 0) & (x < 1), x.sum() / max(x.size, 1), x)
    return np.asarray(_uniform(x.shape) < chance, x.dtype)


def configure(variant):
    op, suffix, kernel = (RIGHT | WRONG)[variant]
    forward = {op: lambda x: getattr(np.linalg, op)(x)} if suffix else {}
    return SimpleNamespace(**forward, **{op + suffix: kernel})
