"""Scores a default run on the corpus: `python -m detection.score faults`, or `controls --seeds 20`."""

import argparse
import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from math import prod
from pathlib import Path
from statistics import median

import opconform
from detection import caffe2_style
from detection.faults import FAULTS
from detection.styles import STYLES

FAULTY = Path(__file__).with_name("faulty.py")


def failures(fault, seed=0):
    """The failed results of a default run, which is told the operator and dtype only to save time."""
    report = opconform.run(f"{FAULTY}:fault={fault.name}", ops=fault.op, dtypes=fault.dtype, seed=seed)
    return [result for result in report.results if result.status in ("failed", "crashed")]


def false_alarms(style, seed=0, **options):
    """The bad results on one style's right kernels, and how many results were judged."""
    module = STYLES[style]
    ops = [name for name in module.__all__ if not name.endswith("_grad")]
    report = opconform.run(module.__file__, **{"ops": ops, "seed": seed, **options})
    return [r for r in report.results if r.status.is_bad], sum(r.status.is_judged for r in report.results)


def largest_input(result):
    return max(map(prod, result.failure.input_shapes))


def score_faults(seed):
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        found = list(pool.map(lambda fault: failures(fault, seed), FAULTS))
    totals = Counter(fault.kind for fault in FAULTS)
    ours = Counter(fault.kind for fault, results in zip(FAULTS, found, strict=True) if results)
    theirs = Counter(fault.kind for fault in FAULTS if caffe2_style.catches(fault))
    print("| kind | faults | opconform | Caffe2 style |\n| --- | --- | --- | --- |")
    for kind, count in totals.items():
        print(f"| {kind} | {count} | {ours[kind]} | {theirs[kind]} |")
    shares = [f"{caught.total()} ({caught.total() / len(FAULTS):.1%})" for caught in (ours, theirs)]
    print(f"| all | {len(FAULTS)} | {' | '.join(shares)} |\n")
    sizes = [largest_input(results[0]) for results in found if results]
    print(f"The median counterexample's largest input has {median(sizes):g} elements.")
    print(
        "Missed:",
        ", ".join(f.name for f, results in zip(FAULTS, found, strict=True) if not results) or "none",
    )
    return ours.total() >= 0.97 * len(FAULTS)


def score_controls(seeds, styles, **options):
    alarms = judged = 0
    for seed in seeds:
        for style in styles:
            bad, count = false_alarms(style, seed, **options)
            alarms, judged = alarms + len(bad), judged + count
            for result in bad:
                name = f"{result.op} {result.dtype} {result.check}"
                print(f"{style}, seed {seed}: {name}: {result.failure.message}")
        print(f"after seed {seed}: {alarms} false alarms in {judged:,} results", flush=True)
    return not alarms


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["faults", "controls"])
    parser.add_argument("--seed", type=int, default=0, help="the first")
    parser.add_argument("--seeds", type=int, default=1, help="how many, for the controls")
    parser.add_argument("--style", action="append", choices=list(STYLES), help="all by default")
    parser.add_argument("--budget", default="standard", help="for the controls")
    parser.add_argument("--dtype", help="for the controls; all by default")
    given = parser.parse_args()
    if given.part == "faults":
        return score_faults(given.seed)
    seeds = range(given.seed, given.seed + given.seeds)
    return score_controls(seeds, given.style or STYLES, budget=given.budget, dtypes=given.dtype)


if __name__ == "__main__":
    raise SystemExit(not main())
