"""Times the product beside its peers: `python -m speed [ROW ...] [--full]`."""

import argparse
import os
import platform

# Every figure but those of several workers is for one core. NumPy and PyTorch read these as they load.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")

from speed.measure import Scale
from speed.rows import ROWS


def main():
    parser = argparse.ArgumentParser(prog="python -m speed", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"only these of {', '.join(ROWS)}")
    parser.add_argument("--full", action="store_true", help="add the standard budget, and make runs longer")
    arguments = parser.parse_args()
    for name in set(arguments.rows) - ROWS.keys():
        parser.error(f"unknown row {name!r}; choose from {', '.join(ROWS)}")

    cores, load = len(os.sched_getaffinity(0)), os.getloadavg()[0]
    print(f"{cores} cores ({platform.machine()}), load {load:.1f}, Python {platform.python_version()}\n")
    print("| row | work | measured | figure | target |\n| --- | --- | --- | --- | --- |")
    for name in arguments.rows or ROWS:
        for figure in ROWS[name](Scale.FULL if arguments.full else Scale.USUAL):
            print(f"| {name} | {figure} |", flush=True)


if __name__ == "__main__":
    main()
