"""Runs the whole catalogue on the four libraries, and writes conformance.md: `python -m conformance DIR`."""

import argparse
from pathlib import Path

import opconform
from opconform.report import comparison, summary

# All dtypes take 40 minutes on two slow cores, most of it on PyTorch and JAX.
_FEW, _MORE = "float32,uint8,bool", "float32,float16,complex64,int32,uint8,bool"
BRIEF_DTYPES = {"numpy": _MORE, "torch": _FEW, "jax": _FEW, "onnxruntime": _MORE}
BRIEF_CASES = 18  # for each check, of the quick budget's 48
LEAST_COVERED = {"numpy": 160, "torch": 240, "jax": 200, "onnxruntime": 140}


def complaints(report, least_covered):
    for r in report.results:
        if r.status.is_bad or r.status == "inconclusive":
            yield f"{r.op} {r.dtype} {r.check} {r.status}: {r.failure.message if r.failure else r.notes}"
    if len(report.covered) < least_covered:
        yield f"it covers fewer than {least_covered} operators"


def main():
    parser = argparse.ArgumentParser(prog="python -m conformance", description=__doc__)
    parser.add_argument("folder", type=Path, help="gets conformance.md, and a report for each library")
    parser.add_argument("--budget", default="quick")
    parser.add_argument("--brief", action="store_true", help="fewer dtypes and cases, for CI")
    given = parser.parse_args()

    runs, problems = [], []
    for backend, least_covered in LEAST_COVERED.items():
        brief = {"dtypes": BRIEF_DTYPES[backend], "cases": BRIEF_CASES} if given.brief else {}
        report = opconform.run(backend, budget=given.budget, out=given.folder / backend, **brief)
        runs.append((report, given.folder / backend))
        problems += [f"{backend}: {each}" for each in complaints(report, least_covered)]
        verdict = summary.verdict(report).headline
        print(f"{backend}: {verdict}; covers {summary.coverage(report)}; {report.seconds:.0f} s", flush=True)
    table = comparison.render(runs, include_details=False)
    (given.folder / "conformance.md").write_text(table, encoding="utf-8")
    return "\n".join(problems) or None


if __name__ == "__main__":
    raise SystemExit(main())
