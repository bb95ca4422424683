"""Names and signatures that are nearly right get a message with the one that is expected."""

import pytest

from opconform.backend.advice import advice
from opconform.backend.backend import Backend
from opconform.spec.catalogue import Catalogue
from sdk_support import first_fault

SPEC = """
dtypes: [float]
inputs:
  x: {shape: [n], range: [-9, 9]}
  y: {shape: [n], range: [-9, 9]}
  bias: {shape: [n], range: [-9, 9], optional: true}
attributes:
  count: {range: [1, 3]}
  epsilon: {default: 0.5, range: [0.25, 1.0]}
reference: x * count + y * epsilon + (0 if bias is None else bias)
gradient: [x]
"""
EXPECTED = "blend(x, y, bias?, count, epsilon=0.5)"
BODY = "a * count + b * 0.5"


def advice_on(lab, source):
    catalogue = Catalogue([lab.spec("blend", SPEC)])
    return advice(Backend(str(lab.kernels(source))), catalogue, [catalogue["blend"]])


@pytest.mark.parametrize(
    ("parameters", "phrase"),
    [
        ("a, count", "it does not take y"),
        ("a, b, c, d, count", "it needs d, which the operator does not have"),
        ("a, b, *, count, block", "it needs block"),
        ("a, b, bias", "it does not take count"),
        (
            "a, b, bias, cuont, epsilon",
            "it needs cuont, which the operator does not have (did you mean 'count'?)",
        ),
    ],
)
def test_a_signature_that_does_not_fit_is_named_before_the_run_and_fails(lab, parameters, phrase):
    (note,) = advice_on(lab, f"def blend({parameters}): ...")
    assert phrase in note
    assert note.endswith(f"expected {EXPECTED}")
    assert first_fault("kernels.py", lab.spec("blend", SPEC)).startswith(note)


def test_a_gradient_without_dy_is_shown_its_own_signature(lab):
    (note,) = advice_on(lab, "def blend_grad(a, b, *, count): ...")
    assert "expected blend_grad(dy, x, y" in note


def test_a_misspelt_attribute_with_a_default_is_named_and_takes_no_tensor(lab):
    (note,) = advice_on(lab, "def blend(a, b, eps=0.5, *, count): return a * count + b * eps")
    assert "eps is never passed (did you mean 'epsilon'?)" in note
    assert first_fault("kernels.py", lab.spec("blend", SPEC)) is None


@pytest.mark.parametrize(
    "source",
    [
        f"def blend(a, b, count): return {BODY}",
        f"def blend(a, b, count, block=64, stages=2): return {BODY}",
        f"def blend(out, a, b, count): out[...] = {BODY}",
        f"def blend(a, out, b, /, count): out[...] = {BODY}",
        f"def blend(a, b, count, out): out[...] = {BODY}",
    ],
)
def test_a_signature_that_fits_gets_no_advice(lab, source):
    assert advice_on(lab, source + "\ndef helper(): ...") == []
    assert first_fault("kernels.py", lab.spec("blend", SPEC)) is None


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("blned", EXPECTED),
        ("Blend", EXPECTED),
        ("blend_forward", EXPECTED),
        ("blend_backward", "blend_grad(dy, x"),
        ("sofmax", "softmax(x, axis=-1)"),
    ],
)
def test_a_nearly_right_name(lab, name, expected):
    (note,) = advice_on(lab, f"def {name}(x): ...\ndef {name}_infer(x): ...")
    assert note.startswith(f"{name} is not tested")
    assert expected in note


def test_a_required_out_without_a_reference_is_sized_by_inference(lab):
    spec = lab.spec("twice", "dtypes: [float]\ninputs: {x: {range: [1, 9]}}\nproperties: [np.all(y > x)]")
    kernel = "def twice(x, out): out[...] = x + x\n"
    assert first_fault(lab.kernels(kernel + "def twice_infer(x): return x.shape, x.dtype"), spec) is None
    with pytest.raises(AssertionError, match="only 0 cases"):
        first_fault(lab.kernels(kernel, "bare"), spec)
