"""A backend sees its own monkeypatches of NumPy, SciPy and `math`, and the oracle does not."""

import math

import numpy as np
import pytest

from opconform.backend.module_patches import ModulePatches
from support import assert_failed, assert_passed

pytestmark = pytest.mark.worker_process

KERNELS = """
import scipy.special

_erf = scipy.special.erf
scipy.special.erf = lambda x: _erf(x) * 2
np.tanh = np.sin

def erf(x): return scipy.special.erf(x)
def tanh(x): return np.tanh(x)
def sin(x): return np.tanh(x)

def cos(x):
    np.cos = np.sin
    return np.cos(x)
"""


def test_patched_function_is_compared_with_the_original(lab):
    results = lab.run(
        lab.kernels(KERNELS), {}, ops=["erf", "tanh", "sin", "cos"], checks="reference", cases=8
    )
    for op in ("erf", "tanh", "cos"):
        assert_failed(results.of(op))
    assert_passed(results.of("sin"))


@pytest.mark.parametrize(("module", "name"), [(np, "tanh"), (np.linalg, "inv"), (math, "pi")])
@pytest.mark.parametrize("replacement", [abs, np.ones(2)])
def test_patch_applies_only_within_its_own_context(module, name, replacement):
    original, patches, other_patches = getattr(module, name), ModulePatches(), ModulePatches()
    with patches:
        setattr(module, name, replacement)
    assert getattr(module, name) is original
    with other_patches:
        assert getattr(module, name) is original
    with patches:
        assert getattr(module, name) is replacement
        setattr(module, name, original)
    with patches:
        assert getattr(module, name) is original


def test_deletion_is_reverted_after_an_exception():
    patches = ModulePatches()
    with pytest.raises(AttributeError), patches:
        del math.tau
        math.tau  # noqa: B018
    assert math.tau == 2 * math.pi
    with patches:
        assert not hasattr(math, "tau")
