"""The ways to name a backend, and which of its functions count."""

import sys

import numpy as np
import pytest

import opconform
from support import QUICK, assert_passed

pytestmark = pytest.mark.worker_process

X = np.float32([1])
CONFIGURABLE = """
from types import SimpleNamespace

def configure(shift=0, engine="plain"):
    return SimpleNamespace(relu=lambda x: x + shift + 100 * (engine == "fast"))
"""


@pytest.fixture
def module_name():
    """A name that is not yet imported, and is forgotten afterwards."""
    yield "some_kernels"
    sys.modules.pop("some_kernels", None)


def test_files_of_the_same_name_are_kept_apart(lab):
    first, second = (
        opconform.functional(lab.kernels(f"def relu(x): return x + {n}", f"v{n}/numpy")) for n in (1, 2)
    )
    assert (first.relu(X), second.relu(X)) == (2, 3)


def test_a_module_is_found_by_name_with_its_profile(lab, module_name):
    lab.kernels("def relu(x): return np.maximum(x, 0)", module_name, profile="workers: 1")
    report = opconform.run(module_name, ops=["relu"], dtypes=["f32"], checks=["reference"], budget="quick")
    assert_passed(report.results[0])
    assert report.backend.profile.text == "workers: 1"


def test_an_entry_point_names_a_backend(lab, module_name, monkeypatch):
    lab.kernels(CONFIGURABLE, f"site/{module_name}")
    lab.write("site/vendor-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: vendor\nVersion: 1.0\n")
    lab.write("site/vendor-1.0.dist-info/entry_points.txt", f"[opconform.backends]\nacme = {module_name}\n")
    monkeypatch.syspath_prepend(lab.folder / "site")
    assert opconform.functional("acme:shift=2").relu(X) == 3
    with pytest.raises(opconform.UsageError, match="'acme'"):
        opconform.functional("acmee")


def test_two_configurations_live_side_by_side(lab):
    lab.kernels(CONFIGURABLE)
    backends = [opconform.functional(f"kernels.py{o}") for o in ("", ":shift=5", ":shift=1,engine=fast")]
    assert [ops.relu(X) for ops in backends] == [1, 6, 102]


@pytest.mark.parametrize(
    ("source", "options", "phrase"),
    [
        (CONFIGURABLE, "engien=fast", "'engine'"),
        (CONFIGURABLE, "shift=much", "much"),
        ("def configure(fast=False): pass", "fast=ture", "ture"),
        ("", "engine=fast", "no options"),
    ],
    ids=["name", "number", "flag", "no configure"],
)
def test_a_bad_option_is_refused(lab, source, options, phrase):
    with pytest.raises(opconform.UsageError, match=phrase):
        opconform.functional(f"{lab.kernels(source)}:{options}")


@pytest.mark.parametrize(
    ("source", "offered"),
    [
        ("def relu(x): ...\ndef exp(x): ...\n__all__ = ['relu']", ["relu"]),
        ("from numpy import *\ndef relu(x): ...", ["relu"]),
        ("from numpy import *\n__all__ = ['exp']", ["exp"]),
        ("from scipy.special import erf\ndef relu(x): ...", ["relu"]),
        ("from functools import partial\nrelu = partial(np.maximum, 0)", ["relu"]),
        ("relu = np.vectorize(lambda x: max(x, 0))", ["relu"]),
        ("relu = 3", []),
    ],
    ids=["__all__", "star import", "both", "scipy", "partial", "vectorize", "no function"],
)
def test_only_the_functions_of_the_file_itself_are_tested(lab, source, offered):
    assert dir(opconform.functional(lab.kernels(source))) == offered


def test_skipped_functions_are_listed(lab):
    report = opconform.run(lab.kernels("from numpy import *"), ops=["exp"], dtypes=["f32"])
    assert "exp" in " ".join(report.backend.notes)
    assert report.exit_status == 5


def test_a_backend_that_changes_the_working_folder_keeps_its_profile_and_specs(lab):
    source = """
    import os
    os.chdir(os.path.dirname(__file__))

    def first(x):
        assert x.ndim == 1 and os.path.exists("moving.py")
        return x + x
    """
    lab.kernels(source, "src/moving", profile="limits: {first: {require: [x.ndim == 1]}}")
    lab.kernels("import os\ndef first(x):\n os.chdir('/')\n return x + x\nsecond = first", "wandering")
    lab.spec("first"), lab.spec("second")
    for backend in ("src/moving.py", "wandering.py"):
        finished = lab.command(
            "run", "--backend", backend, "--specs", "specs", "--op", "first,second", *QUICK
        )
        assert finished.status == 0, finished


@pytest.mark.parametrize(
    ("source", "options", "phrase"),
    [
        ("DTYPES = np.float32", "", "DTYPES is a list of dtypes"),
        ("CASES_PER_SHAPE = '16'", "", "CASES_PER_SHAPE is a whole number"),
        ("def configure(block=8): pass", ":block=wide", "block is a number like 8, not 'wide'"),
    ],
)
def test_a_setting_of_the_wrong_type_is_named(lab, source, options, phrase):
    with pytest.raises(opconform.UsageError, match=phrase):
        opconform.functional(f"{lab.kernels(source)}{options}")
