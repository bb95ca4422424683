"""Asks the oracle about a formula. All that the oracle's tests know of the harness is here."""

import ast
from copy import copy
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import ml_dtypes
import numpy as np
import yaml
from scipy import special

import opconform
from opconform.backend.call import Call, Tensor
from opconform.dtypes import is_inexact
from opconform.oracle.gradients import find_gradients
from opconform.oracle.precision import Accuracy
from opconform.oracle.rules.primitives import PRIMITIVES
from opconform.oracle.tracked import RULES
from opconform.oracle.truth import find_truth
from opconform.spec.loader import load_spec

__all__ = ["PRIMITIVES", "RULES"]

f16, bf16, f32, f64 = np.float16, ml_dtypes.bfloat16, np.float32, np.float64
FLOATS = (f16, bf16, f32, f64)

_FOLDER = TemporaryDirectory()


def is_float(dtype):
    return np.dtype(dtype) in FLOATS


def eps(dtype):
    return float(ml_dtypes.finfo(dtype).eps)


def array(values, dtype=f32):
    with np.errstate(all="ignore"):
        return np.asarray(values).astype(dtype)


def normal(shape, dtype=f32, seed=0):
    return array(np.random.default_rng(seed).standard_normal(shape), dtype)


def nudged(values, ulps):
    """Further from zero by some units in the last place."""
    bits = np.dtype(f"i{values.itemsize}")
    return (values.view(bits) + bits.type(ulps)).view(values.dtype)


@cache
def _spec_file(text):
    path = Path(_FOLDER.name) / f"formula_{_spec_file.cache_info().currsize}.yaml"
    path.write_text(text)
    return path


def spec_file(formula, inputs, **keys):
    spec = {
        "op": "formula",
        "dtypes": ["bool", "int", "uint", "float", "complex", "float8"],
        "inputs": list(inputs),
    }
    return _spec_file(yaml.safe_dump(spec | {"reference": formula} | keys, sort_keys=False))


_load = cache(load_spec)


def _case(formula, inputs, keys):
    """The first input has the dtype under test."""
    return Call.of(_load(spec_file(formula, inputs, **keys)), inputs, {}), next(iter(inputs.values())).dtype


def expect_all(formula, *, strict=False, shortcuts=(), spec=None, **inputs):
    """What each output may be. `spec` holds further keys of the spec."""
    accuracy = Accuracy(is_strict=strict, shortcuts=frozenset(shortcuts))
    return find_truth(*_case(formula, inputs, spec or {}), accuracy).outputs


def expect(formula, **options):
    (expected,) = expect_all(formula, **options)
    return expected


def _gradient_truth(formula, dy, *, strict=False, spec=None, **inputs):
    differentiable = [name for name, values in inputs.items() if is_inexact(values.dtype)]
    call, dtype = _case(formula, inputs, {"gradient": differentiable} | (spec or {}))
    accuracy = Accuracy(is_strict=strict)
    upstream = tuple(map(Tensor, dy)) if isinstance(dy, tuple) else Tensor(dy)
    return find_gradients(call, upstream, dtype, find_truth(call, dtype, accuracy).narrowest, accuracy)


def expect_gradients(formula, dy, **options):
    """What the gradient of each float input may be, by its name."""
    return _gradient_truth(formula, dy, **options).gradients


def gradients_conform(formula, dy, gradients, **options):
    """Each element is allowed, and the shares of tied elements add up."""
    truth = _gradient_truth(formula, dy, **options)
    if not all(map(conforms, truth.gradients.values(), gradients, strict=True)):
        return False
    if truth.ties is None:
        return True
    totals = truth.ties.add_up([np.asarray(gradient, f64) for gradient in gradients])
    return not (np.abs(totals - truth.ties.totals) > truth.ties.allowances).any()


def compare(expected, actual):
    """`actual` is first stored in the output's dtype, as a kernel would."""
    with np.errstate(all="ignore"):
        return expected.compare(np.broadcast_to(array(actual, expected.dtype), expected.value.shape))


def conforms(expected, actual):
    return compare(expected, actual).wrong is None


def assert_allowed(expected, actual):
    wrong = compare(expected, actual).wrong
    assert wrong is None, (
        f"at {np.argwhere(wrong)[:3].tolist()}: {np.broadcast_to(actual, wrong.shape)[wrong][:3]} is not "
        f"{expected.value[wrong][:3]} ± {expected.allowance[wrong][:3]}"
    )


def is_open(expected):
    """For each element, whether any answer is right."""
    return np.isinf(expected.allowance).tolist()


def assert_conforms(op, actual, *tensors, **attributes):
    opconform.assert_conforms(op, actual, *tensors, **attributes)


@cache
def _compiled(formula):
    *steps, last = ast.parse(formula).body
    return compile(ast.Module(steps, []), "<test>", "exec"), compile(
        ast.Expression(last.value), "<test>", "eval"
    )


def plain(formula, **inputs):
    """The formula as NumPy itself evaluates it."""
    steps, result = _compiled(formula)
    scope = {"np": np, "special": special, "inf": np.inf, "nan": np.nan}
    scope |= {name: copy(values) for name, values in inputs.items()}
    with np.errstate(all="ignore"):
        exec(steps, scope)
        return eval(result, scope)
