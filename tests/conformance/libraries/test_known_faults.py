"""Each `known` entry of a built-in profile is a real fault of the library, shown without the harness."""

import re
import subprocess
import sys

import numpy as np
import pytest
from ml_dtypes import bfloat16

from bugs.page import page
from bugs.proofs import Proof, differ, profiles
from opconform.backend.profile import Known, Profile

PROFILES = profiles()
# Entries that share a fault share its proof.
PROOFS = {
    (library, entry.proof): pytest.param(library, Proof(entry), id=f"{library}: {entry.label(entry.op[0])}")
    for library, profile in PROFILES.items()
    for entry in profile.known
}


@pytest.mark.parametrize(("library", "proof"), PROOFS.values())
def test_the_proof_shows_a_fault(library, proof):
    assert proof.entry.proof
    pytest.importorskip(library)
    if not proof.fits_this_processor:
        pytest.skip("this processor takes another path")
    outcome = proof.run()
    if not outcome.is_fault and proof.says("last seen"):
        pytest.skip(f"mended since {proof.says('last seen')}, so its entry can go")
    assert outcome.is_fault, outcome.printed


@pytest.mark.parametrize("library", PROFILES)
def test_no_entry_excuses_every_kind_of_failure(library):
    assert not [entry.reason for entry in PROFILES[library].known if "kind" not in entry.model_fields_set]


@pytest.mark.parametrize(
    ("got", "right"),
    [
        (np.float32(0), -0.0),
        (np.complex64(1), complex(1, -0.0)),
        (np.complex64(2j), -2j),
        (np.complex64(complex(np.inf, np.nan)), np.inf),
        (np.float32(np.nan), np.inf),
        (np.float32(1 + 1e-5), 1),
        (np.float64(1 + 1e-13), 1),
        (np.float32(0), 1e-40),
        (np.int64(2**62), 2**62 + 1),
        (np.uint64(2**64 - 1), 2**64),
        ((2, 0), (2,)),
        (np.dtype("float64"), "complex128"),
    ],
)
def test_a_wrong_result_differs(got, right):
    assert differ(got, right)


@pytest.mark.parametrize(
    ("got", "right"),
    [
        (np.float32(-0.0), 0),
        (np.float32(0.1), 0.1),
        (float(np.float32(0.1)), 0.1),
        (bfloat16(0.1), 0.1),
        (np.float16(0), 1e-10),
        (np.complex64(1 + 1e-9j), 1),
        (np.float32([np.nan, np.inf]), [np.nan, np.inf]),
        (np.uint64(2**64 - 1), 2**64 - 1),
        ((2, 0), (2, 0)),
    ],
)
def test_rounding_is_no_difference(got, right):
    assert not differ(got, right)


@pytest.mark.parametrize(
    ("code", "is_fault"),
    [
        ("got, right = np.float32(1 - 2**-24), 1", False),
        ("# ulps: 0\ngot, right = np.float32(1 - 2**-24), 1", True),
        ("# raises: division\n1 / 0", True),
        ("# raises: division\n1 / 1", False),
        ("# crashes\nimport os\nos.kill(os.getpid(), 9)", True),
        ("# crashes\n1 / 0", False),
    ],
)
def test_a_comment_says_what_shows_the_fault(code, is_fault):
    assert Proof(Known(op="add", reason="", proof=code)).run().is_fault == is_fault


def test_another_exception_proves_nothing():
    with pytest.raises(NameError):
        Proof(Known(op="add", reason="", proof="# raises: division\nmisspelt")).run()


def make_bug(**keys):
    defaults = {"op": "add", "category": "bug", "severity": "wrong", "proof": "got, right = np.int8(0), 1"}
    return Known(**defaults | keys)


def test_the_page_has_a_script_for_each_bug_that_prints_what_the_page_says():
    entries = [
        make_bug(
            op="sum", dtype="float16", reason="It is flushed.", proof="got, right = np.float16([0]), 1e-3"
        ),
        make_bug(op="mean", check="gradient", reason="It is flushed.", proof="the first is shown"),
        make_bug(op="exp", reason="It was mended.", proof="got, right = np.exp(0), 1"),
        make_bug(op="log", reason="It is elsewhere.", proof="# processor: VSX\n1 / 0"),
    ]
    text = page({"numpy": Profile(known=entries)})
    assert f"| {np.__version__} | 3 | 1 | 0 |" in text
    flushed, mended, elsewhere = text.split("\n### ")[1:]
    assert f"numpy {np.__version__}. Found in `sum` (float16); the gradient of `mean`." in flushed
    script, printed = re.findall(r"```\w+\n(.*?)```", flushed, re.DOTALL)
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == printed
    assert "does not show it" in mended
    assert "Not run" in elsewhere


def test_page_lists_bugs_by_descending_severity():
    entries = [
        make_bug(reason="Accepts an invalid axis.", severity="validation"),
        make_bug(reason="Has two entries.", severity="edge"),
        make_bug(reason="Rounds twice.", severity="precision"),
        make_bug(reason="Has two entries.", severity="wrong"),
        make_bug(reason="Aborts.", severity="crash"),
    ]
    assert re.findall(r"### (.*)\n\nSeverity: `(\w+)`", page({"numpy": Profile(known=entries)})) == [
        ("Aborts", "crash"),
        ("Has two entries", "wrong"),
        ("Rounds twice", "precision"),
        ("Accepts an invalid axis", "validation"),
    ]


def test_page_counts_other_categories_without_listing_or_running_them():
    omitted = [
        make_bug(op="exp", reason=reason, category=category, severity="crash", proof="1 / 0")
        for reason, category in [("Listed.", "last_digits"), ("Omitted.", "definition")]
    ]
    text = page(
        {
            "numpy": Profile(known=[*omitted, make_bug(reason="Listed.")]),
            "absent_library": Profile(known=omitted[1:]),
        }
    )
    assert re.findall(r"### (.*)\n\nSeverity: `(\w+)`", text) == [("Listed", "wrong")]
    assert "`exp`" not in text
    assert "The categories are model-labelled." in text
    assert "are left out: 3 (2 `definition`, 1 `last_digits`)." in text
    assert f"| {np.__version__} | 1 | 1 | 2 |" in text
    assert "| not installed | 0 | 0 | 1 |" in text
