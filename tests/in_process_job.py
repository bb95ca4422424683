"""Runs one check of one operator, and accepts its failures."""

from itertools import count

import yaml

import opconform
from opconform.report.accept import make_entries

_MODULE_NUMBERS = count()


def run_check(workspace, source, op, *, profile=None, dtype="float32", check="reference", **options):
    """Return the result of one check of a shipped operator. `profile` is YAML text or a mapping."""
    text = profile if profile is None or isinstance(profile, str) else yaml.safe_dump(profile)
    backend = workspace.kernels(source, f"kernels_{next(_MODULE_NUMBERS)}", text)
    defaults = {"ops": op, "checks": check, "dtypes": dtype, "budget": "quick", "workers": 1}
    (result,) = opconform.run(backend, **defaults | options).results
    return result


def accept_result(result):
    """Return the profile that `opconform accept` would write."""
    return {"known": make_entries(result)}
