"""A PyTorch reference is traced, or else runs in float64 under a tolerance. It never loses track."""

from pathlib import Path

import numpy as np
import pytest
import torch

import opconform
from oracle_support import array, conforms, expect, expect_gradients, f16, f32, normal, nudged, spec_file
from support import assert_failed, assert_passed

SPECS = Path(__file__).parent / "pytorch"
DECLARED = {"rtol": 1e-5, "atol": 1e-6}
REVERSAL = """
class Reversal(torch.autograd.Function):
    forward = staticmethod(lambda context, y: y.view_as(y))
    backward = staticmethod(lambda context, dy: -dy)
return Reversal.apply(x) * 2
"""


def in_torch(formula, **keys):
    return {"reference": {"torch": formula}, **keys}


def test_the_report_says_how_it_ran(lab):
    kernels = Path(__file__).parent / "torch_kernels.py"
    options = {"dtypes": "float32", "cases": 6, "max_elements": 256, "workers": 1}
    report = opconform.run(kernels, specs=SPECS, ops=["llama_rms_norm", "bessel_gate"], **options)
    judged = [result for result in report.results if result.check in ("reference", "gradient")]
    assert len(judged) == 4
    for result in judged:
        assert_passed(result)
        how = (
            "traced onto the oracle"
            if result.op == "llama_rms_norm"
            else "declared tolerance, since the oracle has no rule for aten.special_i0e"
        )
        assert any(how in note for note in result.notes)


def test_an_operator_with_no_rule_needs_a_tolerance(lab):
    spec = "dtypes: float32\ninputs: x\nreference: {torch: torch.special.i0e(x)}"
    result = lab.run("numpy", {"bessel": spec}, checks=["reference"]).of("bessel")
    assert_failed(result, "no rule for aten.special_i0e", "declare a `tolerance` for float32", status="error")


def test_lint_finds_a_tolerance_that_the_untraced_reference_itself_fails(lab):
    reference = "reference: {torch: (torch.special.i0e(x) + 1000 - 1000)}"
    lab.spec("bessel", f"dtypes: float32\ninputs: x\n{reference}\ntolerance: {{ulp: 2}}")
    assert "would fail a kernel that rounds each step" in lab.command("lint", "specs").out


def test_assert_conforms_takes_one():
    x, weight = torch.from_numpy(normal((3, 64))).bfloat16(), torch.ones(64, dtype=torch.bfloat16)
    y = torch.nn.functional.rms_norm(x, (64,), weight, 1e-6)
    opconform.assert_conforms(SPECS / "llama_rms_norm.yaml", y, x, weight)
    with pytest.raises(AssertionError, match="expected"):
        opconform.assert_conforms(SPECS / "llama_rms_norm.yaml", y * 1.0625, x, weight)


def test_reading_the_spec_imports_no_torch(lab):
    code = f"from opconform.spec.catalogue import Catalogue; Catalogue([{str(SPECS)!r}])"
    code += "; import sys; print('torch' in sys.modules)"
    assert lab.python("-c", code).out == "False\n"


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("x * x[0].item()", "lose its allowance"),
        ("x * float(x[0])", "lose its allowance"),
        ("torch.tensor(x.tolist())", "lose its allowance"),
        ("torch.tensor([x[0], x[1]])", "use torch.stack"),
        ("torch.Tensor([x[0], x[1]])", "lose its allowance"),
        ("torch.from_numpy(np.exp(x.numpy()))", "lose its allowance"),
        ("torch.as_tensor(np.exp(x))", "lose its allowance"),
        ("torch.full((2,), x[0])", "lose its allowance"),
        ("x if x.sum() > 0 else -x", "at `x if .*use torch.where"),
        ("(x * 3).view(torch.int32).float()", "a view of a tensor's bits"),
        ("torch.ops.aten.native_layer_norm(x, [2], None, None, 1e-5)[2]", "saves for its backward pass"),
    ],
)
def test_what_would_lose_track_is_named(formula, reason):
    x = normal(2)
    with pytest.raises(ValueError, match=reason):
        opconform.assert_conforms(spec_file(formula, ["x"], **in_torch(formula)), x, x)


@pytest.mark.parametrize(
    ("formula", "slope"),
    [
        (REVERSAL, -2),
        ("y = x * 2; y.data = y.round(); y", 2),
        ("y = x * 2; y.register_hook(torch.neg) if y.requires_grad else 0; y", -2),
    ],
)
def test_a_gradient_of_its_own_is_autograds(formula, slope):
    x, dy = array([0.3, 1.2]), array([1, 3])
    with pytest.raises(Exception, match="of its own"):
        expect_gradients(formula, dy, spec=in_torch(formula), x=x)
    expected = expect_gradients(formula, dy, spec=in_torch(formula, tolerance=DECLARED), x=x)["x"]
    assert conforms(expected, slope * dy * (1 + 5e-6))
    assert not conforms(expected, slope * dy * (1 + 5e-5))


@pytest.mark.parametrize("dtype", [f16, f32])
def test_untraced_it_is_float64_whatever_it_casts_to(dtype):
    formula = "((torch.special.i0e(x.float()) + 1e6 * torch.ones(2)) @ torch.eye(2) - 1e6).to(x.dtype)"
    x = array([0.5, 3], dtype)
    expected = expect(formula, spec=in_torch(formula, tolerance={"ulp": 1}), x=x)
    true = torch.special.i0e(torch.tensor([0.5, 3], dtype=torch.float64)).numpy()
    assert expected.dtype == dtype
    assert conforms(expected, true)
    assert not conforms(expected, nudged(array(true, dtype), 2))


@pytest.mark.parametrize(
    "body",
    [
        "y = torch.empty(0); torch.mul(x, 2, out=y); y",
        "with torch.inference_mode():\n  return F.linear(x, 2 * torch.eye(2)).to(x.dtype).contiguous()",
        "torch.compile(lambda t: t * 2)(x)",
        "torch.vmap(lambda t: t * 2)(x)",
    ],
)
def test_other_ways_to_call_an_operator_are_traced(body):
    expected = expect(body, spec=in_torch(body), x=array([0.3, 1.2]))
    assert conforms(expected, array([0.3, 1.2]) * 2)
    assert not conforms(expected, [0.6, 2.4001])


def test_inline_code_sees_sizes_and_dtypes(lab):
    spec = lab.spec(
        "scaled",
        """
        dtypes: float32
        inputs: {x: {shape: [d]}}
        attributes: {to: {dtypes: [float16], default: float16}}
        reference: {torch: (x / d).to(to)}
        """,
    )
    opconform.assert_conforms(spec, array([0.5, 1], f16), array([1, 2]))


def test_a_kernel_may_do_the_arithmetic_on_an_attribute_in_float32():
    p, g, square = array([0]), array([1]), array([0])
    square = (1 - f32(0.9999)) * g * g
    opconform.assert_conforms(
        SPECS / "rmsprop.yaml", (-0.01 / np.sqrt(square), square), p, g, p, alpha=0.9999
    )
