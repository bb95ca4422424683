"""The rules of np.linalg, as any reference may call them."""

import re

import mpmath
import numpy as np
import pytest

from opconform.oracle.chance import _is_plausible
from opconform.oracle.trace import Unjudgeable
from oracle_support import RULES, conforms, expect, expect_gradients, f32, f64, is_open, normal, plain

HERMITIAN = "h = x @ x.mT.conj() + np.eye(3); "
# None of these depends on the signs of vectors.
FORMULAS = [
    *(f"np.linalg.{name}(x)" for name in ("inv", "det", "svdvals", "trace", "diagonal", "matrix_norm")),
    *(f"np.linalg.matrix_norm(w, ord={order})" for order in ("'nuc'", 2, -2, 1, "-inf")),
    *(f"np.linalg.matrix_power(x, {n})" for n in (-3, 0, 5)),
    *("np.linalg.solve(x, w)", "np.linalg.solve(x, w[:, 0])", "np.linalg.pinv(w)", "np.linalg.pinv(w.T)"),
    *("np.linalg.cross(x, w[:, 0])", "np.cross(x[0], x[1], axis=0)", "x * np.linalg.matrix_rank(w)"),
    "sign, size = np.linalg.slogdet(x); sign * size",
    "q, r = np.linalg.qr(w); (q * q) @ (r * r)",
    "q, r = np.linalg.qr(w.T, 'complete'); (q * q) @ (r * r)",
    "u, s, vh = np.linalg.svd(w, False); (u * np.sqrt(s)) @ vh",
    "u, s, vh = np.linalg.svd(w.T); u @ vh[:2]",
    "np.exp(np.linalg.eigvals(x)).sum(-1).real",
    "(abs(np.linalg.eig(x).eigenvalues) ** 2).sum(-1)",
    HERMITIAN + "np.linalg.cholesky(h) + 2 * np.linalg.cholesky(h, upper=True)",
    HERMITIAN + "np.linalg.eigvalsh(h)",
    HERMITIAN + "e, v = np.linalg.eigh(h); (v * np.log(e)[..., None, :]) @ v.mT.conj()",
]


def test_every_rule_is_tried():
    own = [name for name, rule in RULES.items() if "oracle.linalg" in getattr(rule, "__module__", "")]
    assert len(own) > 15
    assert [name for name in own if not re.search(rf"np\.{name}\(", " ".join(FORMULAS))] == []


@pytest.mark.parametrize("unit", [1, 1j])
@pytest.mark.parametrize("formula", FORMULAS)
def test_value_and_gradient_are_numpys(formula, unit):
    def draw(*shape):
        return normal(shape, f64, 1) + unit * normal(shape, f64, 2)

    inputs, spec = {"x": draw(2, 3, 3), "w": draw(3, 2)}, {"dtypes": ["float", "complex"]}
    y, expected = np.asarray(plain(formula, **inputs)), expect(formula, spec=spec, **inputs)
    assert expected.compare(y).wrong is None
    assert (abs(expected.allowance) < 1e-9 * abs(y).max()).all()

    dy = draw(*y.shape).astype(y.dtype) if np.iscomplexobj(y) else draw(*y.shape).real
    gradients = expect_gradients(formula, np.asarray(dy), spec=spec | {"gradient": ["x", "w"]}, **inputs)
    for name, gradient in gradients.items():
        step = 1e-6 * draw(*inputs[name].shape)[..., ::-1]
        ahead, behind = (plain(formula, **inputs | {name: inputs[name] + sign * step}) for sign in (1, -1))
        slope = np.vdot(dy, ahead - behind).real / 2
        assert np.vdot(gradient.value, step).real == pytest.approx(slope, rel=1e-5, abs=1e-13)
        assert (abs(gradient.allowance) < 1e-6 * max(abs(gradient.value).max(), 1)).all()


@pytest.mark.parametrize(
    ("formula", "exact"),
    [
        ("np.linalg.inv(x)", lambda x: (x**-1).tolist()),
        ("np.linalg.det(x)", mpmath.det),
        ("np.linalg.cholesky(x)", lambda x: mpmath.cholesky(x).tolist()),
        ("np.linalg.eigvalsh(x)", lambda x: sorted(mpmath.eigsy(x, eigvals_only=True))),
        ("np.linalg.svdvals(x)", lambda x: list(mpmath.svd_r(x, compute_uv=False))),
    ],
)
def test_in_float64_the_truth_takes_a_small_part_of_the_allowance(formula, exact):
    hilbert = 1 / (1 + np.add.outer(np.arange(7), np.arange(7)))
    with mpmath.workdps(50):
        true = np.array(exact(mpmath.matrix(hilbert.tolist())), float)
    assert expect(formula, x=hilbert).compare(true).worst < 0.25


def test_the_allowance_follows_the_condition_number():
    def share(small):
        expected = expect("np.linalg.inv(x)", x=f32([[1, 1], [1, 1 + small]]))
        return (expected.allowance / abs(expected.value)).max()

    assert share(1) < 1e-4
    assert 30 < share(1e-3) / share(1e-1) < 300


def test_a_singular_matrix_has_cofactors_but_no_inverse():
    x = f32([[1, 3], [2, 6]])
    gradient = expect_gradients("np.linalg.det(x)", np.ones((), f32), x=x)["x"]
    assert conforms(gradient, [[6, -2], [-3, 1]])
    assert not conforms(gradient, 0)
    with pytest.raises(Unjudgeable, match="singular"):
        expect("np.linalg.inv(x)", x=x)


def test_repeated_eigenvalues_have_a_gradient_if_they_weigh_the_same():
    gradient = expect_gradients("np.linalg.eigvalsh(x)", np.ones(2, f32), x=np.eye(2, dtype=f32))["x"]
    assert conforms(gradient, np.eye(2))
    assert gradient.allowance.max() < 1e-4


def test_a_matrix_on_which_lapack_does_not_converge_is_not_judged(monkeypatch):
    def eig(x):
        raise np.linalg.LinAlgError("Eigenvalues did not converge")

    monkeypatch.setattr(np.linalg, "eig", eig)
    with pytest.raises(Unjudgeable, match="converge"):
        expect("np.linalg.eigvals(x)", x=np.eye(2, dtype=f32))


def test_only_the_matrix_with_a_nan_is_open():
    assert is_open(expect("np.linalg.det(x)", x=f32([[[np.nan]], [[2]]]))) == [True, False]


@pytest.mark.parametrize(("trials", "chance"), [(60, 0.5), (1000, 0.01), (5000, 0.9)])
def test_the_counts_called_implausible_are_that_rare(trials, chance):
    with np.errstate(all="ignore"):
        refused = [k for k in range(trials + 1) if not _is_plausible(np.float64(k / trials), chance, trials)]
    p = mpmath.mpf(chance)
    assert 1e-22 < sum(mpmath.binomial(trials, k) * p**k * (1 - p) ** (trials - k) for k in refused) < 1e-17


def test_lapack_may_merge_singular_values_that_are_very_close():
    step = 40 * np.finfo(f32).eps
    expected = expect("np.linalg.svdvals(x)", x=np.diag(f32([1 + step, 1 - step])))
    assert conforms(expected, [1, 1])
    assert not conforms(expected, [1 - step, 1 - step])


def test_a_subnormal_pivot_does_not_spoil_the_true_determinant():
    assert conforms(expect("np.linalg.det(x)", x=np.array([[0, 0], [1e-310, 1]], complex)), 0)
