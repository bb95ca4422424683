"""Formulas of complex arrays: NumPy's result passes narrowly, and the gradient is that of differences."""

import numpy as np
import pytest

from oracle_support import array, conforms, eps, expect, expect_gradients, f32, f64, normal, plain

c64, c128 = np.complex64, np.complex128
FORMULAS = """
x + z | x - r | -x | x * z | r * x | x / z | x / r | r / x | x ** 3 | x ** z | r * 1j + 2 | np.conj(x)
x.real | x.imag | abs(x) | np.angle(x) | np.where(r > 0, x, 1j) | np.concatenate([x, r]) | x.T[::2]
np.pad(x, 1, constant_values=2j) | np.split(x, 2, 1)[1] | x.sum(0) | x.mean() | x.var(1) | x.std()
np.cumulative_sum(x, axis=1, include_initial=True) | np.prod(x, 1) | np.cumprod(x, 1) | np.diff(x)
np.prod(x * (r > 0), 0) | np.cumprod(x * (r > 0), 1) | x @ z.T | x[0] @ r.T | np.vecdot(x, z)
np.einsum("ij,kj->ik", x, z) | np.linalg.norm(x) | r.astype(x.dtype) | y = x.copy(); y[1] = z[0]; y
y = np.zeros_like(x); y[:, 1:] += z[:, 1:]; y | np.fft.fft(x, 7) | np.fft.ifft(x, 2, 0, "ortho")
np.fft.rfft(r, 5) | np.fft.irfft(x) | np.fft.irfft(x, 5, norm="forward") | np.fft.hfft(x, 9) | np.fft.ihfft(r)
np.fft.fftn(x) | np.fft.ifftn(x, (2, 5), (1, 0)) | np.fft.rfftn(r, axes=(1, 0)) | np.fft.irfftn(x)
np.fft.fft2(x) | np.fft.fftshift(x) | np.fft.irfft(np.fft.rfft(r) * x[:, :3])
"""
ALL = [formula.strip() for line in FORMULAS.strip().splitlines() for formula in line.split("|")]


def noise(shape, dtype, seed):
    values = normal(shape, f64, seed) + 1j * normal(shape, f64, seed + 50)
    return array(values if np.dtype(dtype).kind == "c" else values.real, dtype)


def inputs_of(dtype):
    return {
        "x": noise((3, 4), dtype, 1),
        "z": noise((3, 4), dtype, 2),
        "r": normal((3, 4), np.finfo(dtype).dtype),
    }


@pytest.mark.parametrize("dtype", [c64, c128])
@pytest.mark.parametrize("formula", ALL)
def test_result_is_numpys(formula, dtype):
    inputs = inputs_of(dtype)
    expected, y = expect(formula, **inputs), np.asarray(plain(formula, **inputs))
    assert (expected.value.shape, expected.dtype) == (y.shape, y.dtype)
    assert conforms(expected, y)
    assert not conforms(expected, y * (1 + 1000 * eps(dtype)))


@pytest.mark.parametrize("formula", ALL)
def test_gradient_is_that_of_differences(formula):
    inputs, step = inputs_of(c128), 1e-6
    y = np.asarray(plain(formula, **inputs))
    dy = noise(y.shape, y.dtype, 9)
    for name, expected in expect_gradients(formula, dy, **inputs).items():
        way = noise((3, 4), inputs[name].dtype, 7)
        ahead, behind = (plain(formula, **inputs | {name: inputs[name] + s * way}) for s in (step, -step))
        slope = np.vdot(dy, ahead - behind).real / (2 * step)
        assert np.vdot(expected.value, way).real == pytest.approx(slope, rel=1e-6, abs=1e-7)
        assert (abs(expected.allowance) < 1e-10).all()


@pytest.mark.parametrize("n", [64, 97, 1009, 3**7])
@pytest.mark.parametrize("signal", ["noise", "constant", "tone"])
def test_a_transform_admits_a_real_library_but_not_coarse_twiddles(signal, n):
    from scipy import fft

    signals = {
        "noise": noise(n, c64, 0),
        "constant": np.full(n, 0.1),
        "tone": np.exp(2j * np.pi * np.arange(n) / n),
    }
    x = array(signals[signal], c64)
    expected = expect("np.fft.fft(x)", x=x)
    assert conforms(expected, fft.fft(x))
    assert not conforms(expected, fft.fft(x * np.exp(1e-4j * np.linspace(0, 1, n))))


def test_a_declared_tolerance_is_relative_to_the_modulus():
    expected = expect("x * x", x=array([1000], c64), spec={"tolerance": {"rtol": 1e-3}})
    assert conforms(expected, 1e6 + 900j) and not conforms(expected, 1e6 + 1100j)


def test_an_upcast_in_a_reference_does_not_change_the_expected_dtype():
    x, declared = normal(3), {"outputs": {"y": {"dtype": "float64"}}}
    assert expect("np.exp(x.astype(np.float64))", x=x).dtype == f32
    assert expect("x.astype(np.complex128) * 1j", x=x).dtype == c64
    assert expect("np.exp(x.astype(np.float64))", x=x, spec=declared).dtype == f64
    assert expect("x + wide", x=x, wide=normal(3, f64)).dtype == f64
