"""Plain mistakes made mechanically. `python -m detection.mutation` writes the table."""

import csv
from pathlib import Path

from detection.faults.fault import of_kind
from detection.faults.recipes import edit
from detection.samples import sample

TABLE = Path(__file__).with_name("mutants.tsv")

fault = of_kind("plain mistakes")


def mutant(target, dtype, change, inside, old, new, seed):
    return fault(target, dtype, f"mutant-{change}", edit(old, new, inside), sample(target, dtype, int(seed)))


FAULTS = [mutant(**row) for row in csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")]
