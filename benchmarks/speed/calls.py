"""Single features, timed in this process."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import opconform
from opconform.cases.case import Case
from opconform.checks.trial import Trial
from opconform.checks.verdict import judge
from opconform.report import write_report
from opconform.runner.options import Options
from opconform.runner.workshop import Workshop
from opconform.spec.catalogue import Catalogue
from speed.large import normal
from speed.measure import KERNELS, Figure, command, seconds

_FAULTY = """
import numpy as np

def exp(x):
    y = np.exp(x, order="C")
    return y + (np.arange(x.size) >= 100).reshape(x.shape).astype(x.dtype)
"""


def gradient(scale):
    import torch

    shape, workshop = scale.pick((2, 3), (32, 64)), Workshop(Options(backend="torch"))
    x = torch.tensor(normal(*shape, dtype=np.float64), requires_grad=True)
    theirs = seconds(torch.autograd.gradcheck, partial(torch.softmax, dim=-1), [x], tries=2)
    operator = workshop.catalogue["softmax"]

    def check(bench, case):
        finding = judge("gradient", Trial(bench, case))
        assert not finding.fault and finding.judged + finding.unjudged == case.elements

    for dtype in ("float64", "float32"):
        case = Case.of(operator, {"x": normal(*shape, dtype=dtype)}, {})
        ours = seconds(check, workshop.bench(operator, dtype), case, tries=10)
        measured = f"{ours * 1e3:.2f} ms against {theirs * 1e3:.0f} ms for gradcheck in float64"
        yield Figure(f"softmax {shape}, {dtype}", measured, theirs / ours, at_least=100)


def shrinking(scale):
    options = {"ops": "exp", "dtypes": "float32", "checks": "reference", "budget": "quick", "workers": 1}
    with TemporaryDirectory() as folder:
        (faulty := Path(folder, "faulty.py")).write_text(_FAULTY)
        failing, passing = (opconform.run(backend, **options) for backend in (faulty, KERNELS))
    (shape,) = failing.results[0].failure.input_shapes
    measured = f"a run that shrinks to {shape} and confirms it, less one that passes"
    yield Figure("a fault past 100 elements", measured, failing.seconds - passing.seconds, " s")


def reports(scale):
    """One operator's real results stand for those of each in the catalogue."""
    report = opconform.run("numpy", ops="add", cases=scale.pick(1, 8))
    ops = list(Catalogue())[: scale.pick(2, len(Catalogue()))]
    results = [replace(result, op=op) for op in ops for result in report.results]
    with TemporaryDirectory() as folder:
        writing = seconds(write_report, replace(report, results=results), Path(folder, "whole"))
        yield Figure("writing every format", f"{len(results):,} results", writing, " s")
        shards = [Path(folder, str(place)) for place in range(2)]
        for place, shard in enumerate(shards):
            own = [result for result in results if result.op in ops[place::2]]
            write_report(
                replace(report, results=own, options=report.options | {"shard": f"{place + 1}/2"}), shard
            )
        merging = command("merge", *shards, "--out", "merged").seconds
        yield Figure("`opconform merge`", f"{len(results):,} results in 2 shards", merging, " s")


def plugin(scale):
    x, tries = normal(100), scale.pick(2, 2000)
    ours, plain = (seconds(opconform.functional(name).exp, x, tries=tries) for name in ("cpp", "numpy"))
    measured = f"{ours * 1e6:.0f} µs against {plain * 1e6:.0f} µs on `numpy`, both between guards"
    yield Figure("exp of 100 elements on `cpp`", measured, ours / plain)


def compiling(scale):
    for backend in ("jax", "onnxruntime"):
        function = opconform.functional(backend).softmax
        function(normal(1, 2))
        inputs = [normal(3, length) for length in range(2, scale.pick(3, 22))]
        pairs = [(seconds(function, x), seconds(function, x)) for x in inputs]
        first, again = (median(times) * 1e3 for times in zip(*pairs, strict=True))
        yield Figure(
            f"a new shape of softmax on `{backend}`", f"the same again: {again:.2f} ms", first, " ms"
        )
