"""Mutates the right kernels' source and tabulates the mutants that a seeded search proves wrong.

Run `python -m detection.mutation` from benchmarks/ after changing a kernel or the samples.
"""

import ast
import copy
import csv
import random

import numpy as np

from detection.faults.mutants import TABLE
from detection.faults.recipes import edit, source_of
from detection.kernels import axes, primitives
from detection.kernels.assembly import FUNCTIONS, OPERATORS, parts_of, ship, tensors_in, with_gradient
from detection.samples import sample
from detection.witness import is_wrong

COUNT = 60
SEEDS = range(12)
COMPARISONS = {
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Eq: ast.LtE,
    ast.NotEq: ast.Gt,
}
ARITHMETIC = {ast.Add: ast.Sub, ast.Sub: ast.Add, ast.Mult: ast.Div, ast.Div: ast.Mult}
SHARED_MODULES = (axes.__name__, primitives.__name__)


def _variants(node):
    match node:
        case ast.Compare(left, [op], right) if type(op) in COMPARISONS:
            yield "comparison", ast.Compare(left, [COMPARISONS[type(op)]()], right)
        case ast.BinOp(left, op, right) if type(op) in ARITHMETIC:
            yield "operator", ast.BinOp(left, ARITHMETIC[type(op)](), right)
            yield "dropped-term", left
        case ast.UnaryOp(ast.USub() | ast.Invert(), operand):
            yield "dropped-term", operand
        case ast.Constant(value) if type(value) in (int, float):
            yield "constant", ast.Constant(value + 1)
            if value:
                yield "fifth-digit", ast.Constant(float(f"{value * 1.0001:.6g}"))


def _substituted(root, old, new):
    # A memo that maps the old node to the new one makes the copy do the substitution.
    return copy.deepcopy(root, {id(old): new})


def mutations(name):
    """Each one-node change of a function: its kind, and the line before and after."""
    source = source_of(name)
    for statement in ast.walk(ast.parse(source)):
        if isinstance(statement, ast.Assign | ast.Return) and source.count(ast.unparse(statement)) == 1:
            nodes = list(ast.walk(statement.value))
            # Nobody mistypes the fifth digit of a number that is only compared, such as a rank.
            compared = [side for node in nodes if isinstance(node, ast.Compare) for side in node.comparators]
            for node in nodes:
                for change, variant in _variants(node):
                    if change != "fifth-digit" or node not in compared:
                        yield (
                            change,
                            ast.unparse(statement),
                            ast.unparse(_substituted(statement, node, variant)),
                        )


def witness_seed(target, dtype, kernel):
    """None for a mutant that seems equivalent, and for one that raises, which any test would catch."""
    found = None
    for seed in SEEDS:
        call = sample(target, dtype, seed)
        try:
            result = kernel(*call.inputs(dtype), **call.attributes)
        except ArithmeticError, IndexError, TypeError, ValueError:
            return None
        # Where the right result is NaN or infinite, the definition is too often silent.
        defined = all(
            np.isfinite(y).all() for y in tensors_in(ship(target)(*call.inputs(dtype), **call.attributes))
        )
        if found is None and defined and is_wrong(target, dtype, call, result):
            found = seed
    return found


def candidates():
    for target in (name for op in OPERATORS for name in with_gradient(op)):
        for inside in sorted(parts_of(target)):
            if FUNCTIONS[inside].__module__ not in SHARED_MODULES:
                yield from ((target, inside, *mutation) for mutation in mutations(inside))


def chosen_mutants():
    """At most one mutant of each function and of each line, with equal quotas for the kinds of change."""
    rng, pool, rows = random.Random(0), list(candidates()), []
    rng.shuffle(pool)
    quota = COUNT // len({change for _, _, change, _, _ in pool})
    for target, inside, change, old, new in pool:
        taken = any(row["target"] == target or row["old"] == old for row in rows)
        if taken or sum(row["change"] == change for row in rows) == quota:
            continue
        dtype = rng.choice(["float32", "float32", "float64"])
        seed = witness_seed(target, dtype, edit(old, new, inside)(target))
        if seed is not None:
            rows.append(
                {
                    "target": target,
                    "dtype": dtype,
                    "change": change,
                    "inside": inside,
                    "old": old,
                    "new": new,
                    "seed": seed,
                }
            )
    return sorted(rows, key=lambda row: row["target"])


def main():
    rows = chosen_mutants()
    with TABLE.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    print(f"{len(rows)} mutants written to {TABLE}")


if __name__ == "__main__":
    main()
