"""What `accept` stores holds under another seed and budget, and rejects a new or a worse failure."""

import pytest

from in_process_job import accept_result, run_check

TAIL = "np.where(np.arange(x.size).reshape(x.shape) == x.size - 1, np.float32(7), np.tanh(x))"
NAN_AT_INFINITY = "np.where(np.isinf(x), np.float32('nan'), np.tanh(x))"
NARROW_SUM = "np.cumsum(np.append(x, x.dtype.type(0)), dtype=x.dtype)[-1]"
NAIVE_SOFTMAX = "np.exp(x) / np.exp(x).sum(-1, keepdims=True)"
# An operator and dtype, the accepted kernel, and later kernels that must fail.
SCENARIOS = {
    "cancellation": (
        "log1p",
        "float32",
        "np.log(1 + x)",
        ["np.log(1 + x) * 2", "np.log(1 + x) * np.float32(1.001)"],
    ),
    "relative error": (
        "exp",
        "float32",
        "np.exp(x) * np.float32(1.00001)",
        ["np.exp(x) * np.float32(1.0001)", "np.exp(x) * (x > -15)", "np.nan_to_num(np.exp(x))"],
    ),
    "infinity": (
        "tanh",
        "float32",
        NAN_AT_INFINITY,
        [f"{TAIL} if x.size > 256 else {NAN_AT_INFINITY}", f"np.where(np.isnan(x), 0, {NAN_AT_INFINITY})"],
    ),
    "tail": (
        "tanh",
        "float32",
        f"{TAIL} if x.size > 256 else np.tanh(x)",
        [f"{TAIL} if x.size > 16 else np.tanh(x)", "np.tanh(x) * (x.size <= 256)", NAN_AT_INFINITY],
    ),
    "tail of a sparse output": (
        "relu",
        "float32",
        "np.maximum(x, 0) * (np.arange(x.size).reshape(x.shape) < (x.size // 64 * 64 or 64))",
        ["np.maximum(x, 0) * (x.size <= 64)"],
    ),
    "negative inputs": (
        "tanh",
        "float32",
        "np.tanh(np.abs(x))",
        ["np.tanh(np.abs(x)) * np.where(x > 1, 2, 1).astype(x.dtype)", "np.tanh(np.abs(x)).astype(float)"],
    ),
    "rare inputs": ("round", "float32", "np.where(x % 1 == 0.5, np.ceil(x), np.round(x))", ["np.floor(x)"]),
    "overflow": (
        "softmax",
        "float32",
        NAIVE_SOFTMAX,
        ["x * 0", "x * np.float32('nan')", f"{NAIVE_SOFTMAX} * (x.size < 1000)"],
    ),
    "initial value": (
        "max",
        "float32",
        "np.max(x, initial=0)",
        ["np.min(x, initial=0) - 1", "np.max(x, initial=0) * np.float32(1.001)"],
    ),
    "dtype": ("negative", "float32", "-x.astype(float)", ["x.astype(float)"]),
    "some sizes": ("negative", "float32", "[][0] if x.size % 2 else -x", ["[][0]"]),
    "rank 0": ("relu", "float32", "np.maximum(np.atleast_1d(x), 0)", ["np.maximum(x, 0)[None]"]),
    "layout": (
        "negative",
        "float32",
        "-x if x.flags.c_contiguous else [][0]",
        ["-x if x.size < 100 and x.flags.c_contiguous else [][0]", "x * 2"],
    ),
    "empty": ("negative", "float32", "-x if x.size else [][0]", ["-x if x.size > 1 else [][0]"]),
    "narrow accumulator": ("sum", "float16", NARROW_SUM, [f"{NARROW_SUM} * 2", "x.dtype.type(0)"]),
}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_baseline_holds_and_rejects_regressions(lab, scenario):
    op, dtype, accepted, regressions = SCENARIOS[scenario]

    def run(expression, **options):
        return run_check(lab, f"def {op}(x): return np.asarray({expression})", op, dtype=dtype, **options)

    first = run(accepted)
    assert first.status == "failed"
    profile = accept_result(first)
    assert all(
        entry["severity"] and ("when" in entry or entry.get("code") != "value") for entry in profile["known"]
    )
    for options in ({}, {"seed": 1, "budget": "standard", "max_elements": 2**13}):
        result = run(accepted, profile=profile, **options)
        assert result.status == "known", (profile, result.failure.message)
    for regression in regressions:
        assert run(regression, profile=profile).status == "failed", (profile, regression)


@pytest.mark.parametrize(("factor", "status"), [(1.0001, "known"), (2, "failed")])
def test_stored_ends_check_entry_excuses_at_most_precision(lab, factor, status):
    profile = {"known": [{"op": "tanh", "kind": "value", "ends_check": True, "reason": "Accepted."}]}
    result = run_check(lab, f"def tanh(x): return np.tanh(x) * np.float32({factor})", "tanh", profile=profile)
    assert (result.status, result.cases > 40) == (status, True)


def test_baseline_for_missing_broadcasting_excuses_no_other_call(lab):
    source = "def add(a, b):\n    assert {}\n    return a + b"
    profile = accept_result(run_check(lab, source.format("a.shape == b.shape"), "add"))
    assert (
        run_check(lab, source.format("a.shape == b.shape"), "add", profile=profile, seed=1).status == "known"
    )
    assert (
        run_check(lab, source.format("a.shape == b.shape != ()"), "add", profile=profile).status == "failed"
    )


def test_baseline_names_the_missing_gradient(lab):
    def run(gradients, **options):
        source = f"def add(a, b): return a + b\ndef add_grad(dy, a, b): return {gradients}"
        limits = {"limits": {"add": {"require": "x1.shape == x2.shape"}}}
        return run_check(lab, source, "add", check="gradient", profile=limits | options)

    profile = accept_result(run("dy.copy(), None"))
    assert (run("dy.copy(), None", **profile).status, run("None, None", **profile).status) == (
        "known",
        "failed",
    )


def test_fault_that_does_not_recur_still_exceeds_its_share(lab):
    source = """
        _shapes = set()
        def negative(x):
            is_cached = x.shape in _shapes
            _shapes.add(x.shape)
            return -x if is_cached else x * 2
    """
    profile = {"known": [{"op": "negative", "max_share": 0.01, "reason": "r"}]}
    assert run_check(lab, source, "negative", profile=profile).status == "failed"


def test_exceeded_entry_is_harmless_once_the_failure_is_accepted_again(lab):
    source, entries = "def negative(x): return x * 2", [{"op": "negative", "max_share": 0.01, "reason": "r"}]
    entries += accept_result(run_check(lab, source, "negative", profile={"known": entries}))["known"]
    assert run_check(lab, source, "negative", profile={"known": entries}).status == "known"
