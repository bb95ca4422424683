"""Right kernels whose formula is not the reference's raise no alarm, and near misses of them do."""

import numpy as np
import pytest

import opconform

SPECS = {
    "rotate": """
        inputs: {x: {shape: [n, d], range: [-4, 4]}}
        sizes: {d: [1, 64]}
        reference: x * np.cos(np.arange(n)[:, None] * 10000.0 ** (-np.arange(d) / d))
    """,
    "lerp": """
        inputs: [a, b]
        attributes: {t: {default: 0.9, range: [0.0, 1.0]}}
        reference: a + t * (b - a)
    """,
    "quantize": """
        inputs: {x: {range: [-100, 100]}}
        attributes: {scale: {default: 0.5, range: [0.1, 2.0]}}
        reference: np.round(x / scale).astype(np.int32)
    """,
    "rows": """
        inputs: {x: {shape: [n, 2]}}
        sizes: {n: [0, 4]}
        reference: np.stack([-row for row in x])
    """,
}
KERNELS = {
    "rotate": """def rotate(x):
        n, d = map(np.float32, x.shape)
        return x * np.cos(np.arange(n, dtype="f4")[:, None] / 10000 ** (np.arange(d, dtype="f4") / d))""",
    "lerp": "def lerp(a, b, t=0.9): return np.asarray(a + (b - a) * np.float32(t))",
    "quantize": "def quantize(x, scale=0.5): return np.rint(x * np.float32(1 / scale)).astype('i4')",
    "rows": "def rows(x): return -x",
}


def status(folder, op, kernel):
    lines = [f"op: {op}", "dtypes: float32", *map(str.strip, SPECS[op].strip().splitlines())]
    (folder / "spec.yaml").write_text("\n".join(lines))
    (folder / "kernels.py").write_text(f"import numpy as np\n{kernel}\n")
    options = {"specs": folder / "spec.yaml", "ops": op, "checks": "reference", "max_elements": 5000}
    (result,) = opconform.run(folder / "kernels.py", **options).results
    return result.status


@pytest.mark.parametrize("op", SPECS)
def test_an_honest_kernel_passes(tmp_path, op):
    assert status(tmp_path, op, KERNELS[op]) == "passed"


def test_a_wrong_tie_rule_after_an_exact_scaling_fails(tmp_path):
    half_up = "def quantize(x, scale=0.5): return np.floor(x / np.float32(scale) + 0.5).astype('i4')"
    assert status(tmp_path, "quantize", half_up) == "failed"


def test_a_folded_normalisation_may_make_nan_of_an_infinite_weight():
    x, weight, bias = np.float32([[1, 0]]), np.float32([1, np.inf]), np.zeros(2, np.float32)
    with np.errstate(invalid="ignore"):
        scale = weight / np.sqrt(x.var() + np.float32(1e-5))
        folded = x * scale + (bias - x.mean() * scale)
    opconform.assert_conforms("layer_norm", folded, x, weight, bias)
    with pytest.raises(AssertionError):
        opconform.assert_conforms("layer_norm", np.full_like(x, np.nan), x, weight, bias)


def test_the_gradient_of_a_convolution_may_multiply_any_weight_by_zero(tmp_path):
    source = """
import numpy as np
def taps(x, w, stride):
    return np.arange(0, x.shape[2] - w.shape[2] + 1, stride[0])[:, None] + np.arange(w.shape[2])
def conv1d(x, w, stride):
    return np.einsum("nctk,ock->not", x[..., taps(x, w, stride)].astype(float), w).astype(x.dtype)
def conv1d_grad(dy, x, w, stride):
    places, dy = taps(x, w, stride), dy.astype(float)
    spread = np.zeros((*dy.shape[:2], x.shape[2], w.shape[2]))
    spread[..., places, np.arange(w.shape[2])] = dy[..., None]
    dx, dw = np.einsum("notk,ock->nct", spread, w), np.einsum("not,nctk->ock", dy, x[..., places])
    return dx.astype(x.dtype), dw.astype(x.dtype), None
"""
    (tmp_path / "kernels.py").write_text(source)
    options = {"ops": "conv1d", "dtypes": "float32", "checks": "gradient", "max_elements": 200}
    (result,) = opconform.run(tmp_path / "kernels.py", **options).results
    assert result.status == "passed", result.failure


def test_attention_may_lose_a_huge_score_but_not_leak_through_its_mask():
    k, v = np.float32([[[[1.6], [0]]]]), np.float32([[[[3], [5]]]])

    def judge(query, y):
        q, y = np.float32([query, y]).reshape(2, 1, 1, 1, 1)
        opconform.assert_conforms("attention", y, q, k, v, None, causal=True)

    with pytest.warns(UserWarning, match="any result would conform"):
        judge(-1e15, np.nan)
    for query, y in [(-1e15, 5), (-1e8, np.nan), (-1e8, 0), (-1, np.nan)]:
        with pytest.raises(AssertionError):
            judge(query, y)
