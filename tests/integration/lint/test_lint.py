"""`opconform lint` finds what is wrong with a spec, and nothing in one that is right."""

from importlib.resources import files
from textwrap import dedent

import pytest

from support import assert_refused

X = "inputs: {x: {}}\n"
ROWS = "inputs: {x: {shape: [rows..., d]}}\nsizes: {d: [1, inf]}\n"
PAIR = "inputs: [a, b]\n"
MATRIX = "inputs: {x: {shape: [m, n]}}\nreference: x.T\n"
ALPHA = "attributes:\n  alpha: {default: 1.0, range: [0.5, 2.0]}\n"
SHIFTED = "e = np.exp(x - np.max(x, -1, keepdims=True))"


def lint(lab, body, dtypes="[float]"):
    """The body starts on the third line."""
    return lab.command("lint", lab.spec("mine", f"dtypes: {dtypes}\n{dedent(body)}"))


def assert_finds(finished, line, *phrases):
    assert finished.status == 1, finished
    finding, total = finished.out.splitlines()
    assert finding.startswith(f"specs/mine.yaml:{line}: ")
    assert total == "1 finding in 1 spec"
    for phrase in phrases:
        assert phrase in finding


def assert_clean(finished):
    assert (finished.status, finished.out) == (0, "No finding in 1 spec\n"), finished


UNSTABLE = {
    "one-pass variance": ROWS + "reference: np.mean(x * x, -1) - np.mean(x, -1) ** 2",
    "one-pass deviation": ROWS
    + "reference: np.sqrt(np.maximum(np.mean(x * x, -1) - np.mean(x, -1) ** 2, 0))",
    "one-pass variance in a range": "inputs: {x: {shape: [n, 4], range: [-1000, 1000]}}\n"
    "reference: np.mean(x * x, -1) - np.mean(x, -1) ** 2",
    "one-pass layer norm": ROWS + "reference: (x - x.mean(-1)[..., None])"
    " / np.sqrt((x * x).mean(-1) - x.mean(-1) ** 2 + 1e-5)[..., None]",
    "unshifted softmax": ROWS + "reference: np.exp(x) / np.sum(np.exp(x), -1, keepdims=True)",
    "unshifted softmax in a range": "inputs: {x: {shape: [n, 3], range: [-100, 100]}}\n"
    "reference: np.exp(x) / np.sum(np.exp(x), -1, keepdims=True)",
    "unshifted logsumexp": ROWS + "reference: np.log(np.sum(np.exp(x), -1))",
    "expm1": X + "reference: np.exp(x) - 1",
    "log1p": X + "reference: np.log(1 + x)",
    "log1p in a sum": ROWS + "reference: np.sum(np.log(1 + np.abs(x)), -1)",
    "weighted expm1": PAIR + "reference: (np.exp(a) - 1) * b",
    "elu": X + ALPHA + "reference: np.where(x > 0, x, alpha * (np.exp(x) - 1))",
    "softplus": X + "reference: np.log1p(np.exp(x))",
    "tanh": X + "reference: (np.exp(x) - np.exp(-x)) / (np.exp(x) + np.exp(-x))",
    "difference of roots": X + "reference: np.sqrt(np.abs(x) + 1) - np.sqrt(np.abs(x))",
    "expanded distance": "inputs: {a: {shape: [n, 4]}, b: {shape: [n, 4]}}\n"
    "reference: (a * a).sum(-1) - 2 * (a * b).sum(-1) + (b * b).sum(-1)",
}
STABLE = {
    "subtract": PAIR + "reference: a - b",
    "sin": X + "reference: np.sin(x)",
    "tan of a product": PAIR + "reference: np.tan(a * b)",
    "log near one": X + "reference: np.log(x * x)",
    "difference of squares": PAIR + "reference: a * a - b * b",
    "two-pass variance": ROWS + "reference: np.mean((x - np.mean(x, -1, keepdims=True)) ** 2, -1)",
    "softmax": ROWS + f"reference: |\n  {SHIFTED}\n  return e / np.sum(e, -1, keepdims=True)",
    "log_softmax": ROWS + "reference: x - special.logsumexp(x, -1, keepdims=True)",
    "expm1": X + "reference: np.expm1(x)",
    "gelu": X + "reference: 0.5 * x * (1 + special.erf(x / np.sqrt(2)))",
    "sigmoid": X + "reference: 1 / (1 + np.exp(-x))",
    "silu": PAIR + "reference: a / (1 + np.exp(-a)) * b",
    "lerp": PAIR + "attributes: {t: {range: [0.0, 1.0]}}\nreference: a + (b - a) * t",
    "cosine distance": "inputs: {a: {shape: [n, 3]}, b: {shape: [n, 3]}}\n"
    "reference: 1 - (a * b).sum(-1) / np.sqrt((a * a).sum(-1) * (b * b).sum(-1))",
    "product in a wider type": "inputs: {x: {shape: [n, 24]}}\nattributes: {dtype: {dtypes: [float64]}}\n"
    "reference: np.prod(x, -1, dtype=dtype)\nintended: {attributes.dtype: There is one.}",
    "open on purpose": X + "reference: open_where(x > 50, np.log1p(np.abs(x)))",
}


@pytest.mark.parametrize("name", UNSTABLE)
def test_an_unstable_reference(lab, name):
    body = UNSTABLE[name]
    assert_finds(lint(lab, body), 3 + body.count("\n"), "reference: it is numerically unstable")


@pytest.mark.parametrize("dtypes", ["[float64]", "[float16]", "[bfloat16]"])
@pytest.mark.parametrize("name", ["one-pass variance", "unshifted softmax", "expm1", "log1p"])
def test_instability_shows_without_float32(lab, name, dtypes):
    # Kernels compute in float32, which holds a bfloat16's square with 8 bits to spare.
    is_harmless = (name, dtypes) == ("one-pass variance", "[bfloat16]")
    assert ("numerically unstable" in lint(lab, UNSTABLE[name], dtypes).out) != is_harmless


@pytest.mark.parametrize("dtypes", ["[float]", "[float64]"])
@pytest.mark.parametrize("name", STABLE)
def test_a_stable_reference_passes_however_ill_conditioned(lab, name, dtypes):
    inputs = "[a, b]" if "[a, b]" in STABLE[name] or "{a:" in STABLE[name] else "[x]"
    assert_clean(lint(lab, f"gradient: {inputs}\n{STABLE[name]}", dtypes))


def test_each_example_that_disagrees(lab):
    examples = "".join(f"  - {{inputs: {{x: [3]}}, outputs: [[{y}]]}}\n" for y in (8, 9, 10))
    finished = lint(lab, X + "reference: x * x\nexamples:\n" + examples)
    first, second, _ = finished.out.splitlines()
    assert finished.status == 1
    assert first.startswith("specs/mine.yaml:6: examples.0.outputs: the reference disagrees")
    assert second.startswith("specs/mine.yaml:8: examples.2.outputs:")
    assert "y[0] = 9, not 10" in second


GRADIENT = X + ALPHA + "reference: np.where(x > 0, x**3, alpha * x)\ngradient:\n  inputs: [x]\n  reference: "


@pytest.mark.parametrize(
    "formula",
    [
        "dy * np.where(x > 0, 2 * x**2, alpha)",
        "dy * np.where(x > 0, 3 * x**2, 1)",
        "np.where(x > 0, 3 * x**2, alpha)",
        "dy * np.where(x > 0, 3.01 * x**2, alpha)",
    ],
)
def test_a_wrong_gradient(lab, formula):
    assert_finds(lint(lab, GRADIENT + formula), 7, "finite differences")


@pytest.mark.parametrize(
    "body",
    [
        GRADIENT + "dy * np.where(x > 0, 3 * x**2, alpha)",
        X + "reference: np.floor(x) + np.abs(x)\ngradient: x",
        "inputs: {x: {range: [0, 1]}}\nreference: np.sqrt(x) * np.clip(x, 0, 1)\ngradient: x",
        GRADIENT + "dy\nintended: {gradient: It passes straight through.}",
    ],
)
def test_a_right_gradient_passes_in_spite_of_kinks_and_jumps(lab, body):
    assert_clean(lint(lab, body))


@pytest.mark.parametrize(
    "condition", ["m == 7", "m == n", "n % 97 == 0", "m * n == 12", "np.all(np.abs(x) < 0.01) and x.size > 3"]
)
def test_a_condition_that_rejects_most_cases(lab, condition):
    assert_finds(lint(lab, MATRIX + f"require:\n  - n >= 1\n  - {condition}"), 7, "reject", condition)


@pytest.mark.parametrize(
    "condition",
    ["m >= 1", "m <= n", "n % 2 == 0", "x.size > 1", "m % 16 == 0 and x.shape[-1] % 32 == 0 and n >= 32"],
)
def test_a_usual_condition_passes(lab, condition):
    assert_clean(lint(lab, MATRIX + f"require: {condition}"))


@pytest.mark.parametrize("reference", ["x * 2", "x + 0 * alpha", "np.where(alpha > 0, x, -x)"])
def test_an_attribute_with_no_effect(lab, reference):
    assert_finds(lint(lab, X + ALPHA + f"reference: {reference}"), 5, "attributes.alpha: it has no effect")


@pytest.mark.parametrize(
    "rest",
    [
        "reference: np.where(x > 1e6 * alpha, 0, x)",
        "reference: np.where(np.isnan(x), alpha, x)",
        "reference: x\nproperties: [alpha > 0]",
        "reference: x\nintended: {attributes.alpha: It is a hint to the kernel.}",
    ],
)
def test_an_attribute_that_matters_only_now_and_then_passes(lab, rest):
    assert_clean(lint(lab, X + ALPHA + rest))


@pytest.mark.parametrize(
    ("rest", "phrase"),
    [
        ("{rtol: 1e-5}\nreference: np.exp(x)", "correctly rounded kernel in float16, bfloat16:"),
        (
            "{float32: {rtol: 1e-9, atol: 1e-12}}\nreference: np.exp(x)",
            "correctly rounded kernel in float32:",
        ),
        ("{ulp: 0.1}\nreference: x * x", "correctly rounded"),
        ("{rtol: 1e-5, atol: 1e-8}", "correctly rounded"),
        ("exact\nreference: (x * x + 1) / 3 * x", "rounds each step"),
        ("exact\nreference: np.sum(x)", "rounds each step"),
        ("{rtol: 0.5}\nreference: np.exp(x)", "nothing is tested"),
    ],
)
def test_a_tolerance_that_does_not_fit(lab, rest, phrase):
    assert_finds(lint(lab, X + "tolerance: " + rest), 4, phrase)


@pytest.mark.parametrize(
    "rest",
    [
        "exact\nreference: x * x",
        "exact\nreference: np.exp(x)",
        "{rtol: 1e-9}\nreference: np.abs(x)",
        "{ulp: 4}\nreference: (x * x + 1) / 3",
        "{float: {rtol: 1e-2}, float32: {rtol: 1e-5}}\nreference: np.exp(x) - 1 + np.exp(x) * 2",
        "{rtol: 1e-2, atol: 1e-3}\nreference: np.log(1 + np.abs(x))",
        "{rtol: 1e-2}",
    ],
)
def test_a_tolerance_that_can_be_met_passes(lab, rest):
    assert_clean(lint(lab, X + "tolerance: " + rest))


def test_a_reference_that_raises(lab):
    assert_finds(lint(lab, X + "reference: x.reshape(7)"), 4, "ValueError", "for x")


def test_properties_that_the_reference_breaks(lab):
    assert_finds(lint(lab, X + "reference: np.abs(x)\nproperties: [y == x]"), 5, "y == x")


@pytest.mark.parametrize(
    ("rest", "phrase"),
    [
        ("examples: {inputs: {x: [1, 2]}}", "examples: x has shape (2,), which does not fit [m, n]"),
        ("examples: {sizes: {n: 3}}\nrequire: n != 3", "never run"),
        ("sizes: {nn: [1, 4]}", "did you mean 'n'?"),
        ("tolerance: {int32: exact}", "none of the dtypes"),
        ("gradient: {reference: dy.T}", "no `inputs`"),
        ("gradient: {inputs: x, dy_where: x.foo}", "dy_where"),
        ("properties: [close(y)]", "properties: on the reference's own result, it raised TypeError"),
        ("matched_reference: -y", "other values"),
    ],
)
def test_a_key_that_does_not_fit_the_rest(lab, rest, phrase):
    assert_finds(lint(lab, MATRIX + rest), 5, phrase)


@pytest.mark.parametrize(
    ("body", "phrase"),
    [
        ("in_place: x\ninputs: {x: {shape: [n]}}\nreference: x.sum()", "no output has the shape of x"),
        (
            "outputs: {y: {into: x}}\ninputs: {x: {shape: [n]}}\nreference: x[1:]",
            "no output has the shape of x",
        ),
        ("gradient: i\ninputs: {x: {}, i: {dtype: int32}}\nreference: x * i", "i is never a float"),
        ("inputs: {x: {shape: [n, 0]}}\nreference: x", "can try no case"),
    ],
)
def test_what_no_case_bears_out(lab, body, phrase):
    assert_finds(lint(lab, body), 3, phrase)


def test_a_finding_in_a_base_names_its_operator(lab):
    lab.write("specs/_base.yaml", X + "reference: np.exp(x) - 1")
    assert lint(lab, "extends: _base.yaml").out.startswith("specs/_base.yaml:2: reference: in mine, it is")


def test_a_spec_that_will_not_load_does_not_stop_the_others(lab):
    lab.spec("broken", "dtypes: [float]\n" + X + "reference: z")
    lab.spec("naive", "dtypes: [float]\n" + UNSTABLE["expm1"])
    finished = lab.command("lint", "specs")
    assert_refused(finished, "broken.yaml:4", "'z'")
    assert "naive.yaml:4" in finished.out


def test_a_spec_with_no_valid_case_is_refused(lab):
    assert_refused(lint(lab, MATRIX + "require: m < 0"), "mine.yaml", "m < 0")


def test_every_shipped_spec_passes(lab):
    finished = lab.command("lint", files("opconform_specs"))
    assert finished.status == 0, finished.out + finished.err
    assert int(finished.out.split()[-2]) > 250
