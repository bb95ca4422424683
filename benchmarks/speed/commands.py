"""Whole commands, from the shell to the verdict."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import opconform
from opconform.runner.sweep.ordinals import between, every_ordinal, values_at
from speed import kernels
from speed.large import normal
from speed.measure import KERNELS, Figure, command, python, seconds

_F32, _BLOCK = np.dtype(np.float32), 2**16
_SAMPLED_BLOCKS = 1024
_PYTEST = ("-m", "pytest", "-q", "-p", "opconform.pytest_plugin", "--pyargs", "opconform_specs")


@np.errstate(all="ignore")
def _calling_alone(function, ordinals):
    """Seconds on one core to make the inputs, and call the kernel and the float64 function on them.

    It is timed on blocks that are spread evenly over the range.
    """
    starts = range(0, len(ordinals), _BLOCK)
    sampled = starts[:: max(len(starts) // _SAMPLED_BLOCKS, 1)]

    def call():
        for start in sampled:
            x = values_at(ordinals[start : start + _BLOCK], _F32)
            function(x), function(x.astype(np.float64))

    return seconds(call) * len(starts) / len(sampled)


def sweep(scale):
    ordinals = scale.pick(between(every_ordinal(_F32), 1, 1.001, _F32), every_ordinal(_F32))
    limits = scale.pick(["--low=1", "--high=1.001"], [])
    cores = len(os.sched_getaffinity(0))
    for op in scale.pick(["exp"], ["exp"], ["exp", "tanh"]):
        ours = command("sweep", "--op", op, "--dtype", "float32", *limits).seconds
        theirs = _calling_alone(getattr(np, op), ordinals) / cores
        measured = f"{ours:.1f} s against {theirs:.1f} s for the calls alone, shared among {cores} cores"
        yield Figure(f"{op}, {len(ordinals):,} values", measured, ours / theirs, at_most=2)


def catalogue(scale):
    selection = scale.pick(["--op", "relu", "--cases", 1], [])
    for budget, target in [("quick", 30), *scale.pick([], [], [("standard", 300)])]:
        cost = command("run", "--budget", budget, "-n", 2, *selection)
        measured = f"2 workers; the largest process has {cost.gibibytes:.2f} GiB"
        yield Figure(f"`numpy`, {budget}", measured, cost.seconds, " s", at_most=target)


def startup(scale):
    tries, quick = scale.pick(1, 2, 3), ("run", "--budget", "quick")
    yield Figure("`--help`", "", command("--help", tries=tries).seconds, " s", at_most=0.2)
    for op in scale.pick(["relu"], ["exp", "softmax"]):
        for measured, dtypes in {"float32": ["--dtype", "float32"], "every dtype": []}.items():
            elapsed = command(*quick, "--op", op, *dtypes, tries=tries).seconds
            yield Figure(f"{op}, quick", measured, elapsed, " s", at_most=1)
    ours = ("--backend", KERNELS, "--dtype", "float32", "--check", "reference")
    named = command(*quick, *ours, "--op", scale.pick("exp", ",".join(_own_operators()))).seconds
    among_all = command(*quick, *ours, *scale.pick(["--op", "e*"], [])).seconds
    measured = f"{among_all:.1f} s with the whole catalogue selected, against {named:.1f} s"
    yield Figure(f"a backend of {len(_own_operators())} operators", measured, among_all / named)


def _own_operators():
    return [
        name
        for name, member in vars(kernels).items()
        if getattr(member, "__module__", "") == kernels.__name__
    ]


def doors(scale):
    options = {"op": "layer_norm", "dtype": "float32", "cases": scale.pick(1, 200)}
    flags = [part for name, value in options.items() for part in (f"--{name}", value)]
    call = "opconform.run(ops={op!r}, dtypes={dtype!r}, cases={cases}, out='reports')".format(**options)
    costs = {
        "the command": command("run", *flags),
        "pytest": python(*_PYTEST, *flags),
        "Python": python("-c", f"import opconform; raise SystemExit({call}.exit_status)"),
    }
    for door, cost in costs.items():
        yield Figure(door, "{cases} cases of {op}, {dtype}".format(**options), cost.seconds, " s")


def backends(scale):
    """A result's seconds count all that its cases took, and none of the start-up."""
    options = {"ops": "tanh,softmax,matmul", "dtypes": "float32", "budget": "quick", "workers": 1}
    for backend in scale.pick(["numpy"], ["numpy", "cpp", "torch", "jax", "onnxruntime"]):
        report = opconform.run(backend, cases=scale.pick(1, None), **options)
        cases, busy = (sum(getattr(each, name) for each in report.results) for name in ("cases", "seconds"))
        measured = f"{cases} cases in every check; {report.seconds - busy:.1f} s more to start and end"
        yield Figure(f"tanh, softmax and matmul on `{backend}`", measured, cases / busy, " cases/s")


def workers(scale):
    selection = scale.pick(
        ["--op", "abs", "--cases", 1],
        ["--budget", "quick", "--dtype", "float32,int32"],
        ["--budget", "quick"],
    )
    one, two = (command("run", *selection, "-n", n).seconds for n in (1, 2))
    measured = f"{two:.1f} s against {one:.1f} s, with `{' '.join(map(str, selection))}`"
    yield Figure("`-n 2` against `-n 1`", measured, one / two, at_least=1.8)
    xdist = python(*_PYTEST, "-n", 2, *selection).seconds
    yield Figure("xdist against the command", f"{xdist:.1f} s against {two:.1f} s", xdist / two, at_most=1.2)


def _tenfold(work, few, many):
    return Figure(f"10× the {work}: time", f"{many:.2f} s against {few:.2f} s", many / few, at_most=10)


def growth(scale):
    cases = scale.pick(1, 1000, 3000)
    run = ("run", "--dtype", "float32", "-n", 1)
    few, many = (
        command(*run, "--op", "softmax", "--max-elements", 625, "--cases", n) for n in (cases, 10 * cases)
    )
    yield _tenfold("cases", few.seconds, many.seconds)
    measured = f"{many.gibibytes * 1024:.0f} MiB against {few.gibibytes * 1024:.0f}"
    yield Figure("10× the cases: memory", measured, many.gibibytes / few.gibibytes, at_most=1.1)

    def on_copies(count):
        with TemporaryDirectory() as folder:
            for number in range(count):
                spec = f"op: copy{number}\ndtypes: [float]\ninputs: [x]\nreference: x + {number}\n"
                Path(folder, f"copy{number}.yaml").write_text(spec)
            return command(*run, "--specs", folder, "--op", "copy[0-9]*,relu", "--cases", 8).seconds

    specs = scale.pick(1, 30, 100)
    yield _tenfold("specs", on_copies(specs), on_copies(10 * specs))

    rows = scale.pick(1, 400)
    inputs = [normal(count, 4096) for count in (rows, 10 * rows)]
    yield _tenfold(
        "tensor",
        *(seconds(opconform.assert_conforms, "softmax", kernels.softmax(x), x, tries=2) for x in inputs),
    )
