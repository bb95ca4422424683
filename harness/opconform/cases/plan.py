"""The order of a job's cases: coverage by construction, not by luck.

A row fixes some of a case's choices, by label. Each family of rows is there for a kind of fault. Within a
family, what a row leaves open is dealt out in turn: layouts, value patterns, and each mode of each attribute
with each mode of every other. The families are spread evenly through a lap, so that a short run samples
them all. The next lap pairs them differently.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice, product
from random import Random
from typing import Any

import numpy as np

from opconform.cases.attributes import MODES
from opconform.cases.case import Limits
from opconform.cases.choices import OF_VALUES
from opconform.cases.layouts import LAYOUT_TARGETS
from opconform.cases.patterns import MASKS, PATTERNS, SPECIAL_FLOATS
from opconform.cases.shapes import BROADCASTS
from opconform.cases.sizes import SIZE_CLASSES
from opconform.cases.values import EVERY_VALUE, MIXES
from opconform.spec.operator import Operator

Row = dict[str, int]
# A row with this label repeats the case before it, with other values and its nth attribute changed.
ECHO = "echo"
# A row with this label gives the shapes, layouts and attributes of the case before it other values.
REFILL = "refill"
_REFILLS_PAST_THE_PLAN = 15

_AROUND_POWERS = [2**power + step for power in range(3, 13) for step in (-1, 0, 1)]
_OTHER_LENGTHS = [24, 48, 96, 100, 384, 768, 1000, 3000, 8193, 16385]
_SMALL, _HUGE, _GIANT = 2**10, 2**16, 2**24
_PATTERN_NAMES = list(PATTERNS)
# Patterns with many variants, or that show many faults, come round more often.
_ROTA = [*PATTERNS, "normal", "normal", "nan", "nan", "infinity", "infinity", "landmarks", "large", "whole"]
_AT_HUGE_SIZES = [
    "whole",
    "normal",
    "positive",
    "constant",
    "sparse",
    "nan",
    "ramp",
    "specials",
    "large",
]
_MIX_ROTA = ["all", "all", "all", "one", "one", "twins", "each its own"]
_UNIT_AXES = (0b0101, 0b0010, 0b11100)  # of an image: the batch and the height; the channels; all of space
_CONTIGUOUS = {"layout": 0}
_VARIED_DY = {"dy": 2}  # a dy of ones looks the same in any order
_LAYOUT_FOR_ALL = {"layout target": LAYOUT_TARGETS.index("all")}
_INCIDENTAL = (
    "pattern",
    "mix",
    "variant",
    "dy",
    "size length",
    "size turn",
    "layout",
)  # to the kind of shape that a row asks for


def filled(pattern: str, mix: str | None = None, **labels: int) -> Row:
    return {"pattern": _PATTERN_NAMES.index(pattern), **({"mix": MIXES.index(mix)} if mix else {}), **labels}


def sized(kind: str, **labels: int) -> Row:
    row = {f"size {label.replace('_', ' ')}": value for label, value in labels.items()}
    return {"size class": list(SIZE_CLASSES).index(kind), "size multiples": 0, **row}


def _tails_and_tiles(random: Random) -> list[Row]:
    """Each axis in turn just under, at and over each power of two."""
    lengths = [*product(_AROUND_POWERS, range(3)), *product(_OTHER_LENGTHS, [0])]
    starts = {length: random.randrange(60) for length, _ in lengths}
    return [sized("long", length=length, turn=starts[length] + turn) for length, turn in lengths]


def _vector_paths(random: Random) -> list[Row]:
    """Each pattern on as few axes as may be, so that the operator works along the long one."""
    lengths = [(33, 130), (257, 600), (1025, 4200)]
    return [
        sized("long", length=random.randint(*ends), most_axes=0, turn=0) | filled(pattern) | _CONTIGUOUS
        for pattern, ends in product(_ROTA, lengths)
    ]


def _special_pairs(operator: Operator) -> list[Row]:
    """Every pair of special values: side by side, and with one a scalar, which has a path of its own."""
    rows = [sized("long", length=n, most_axes=0) | filled("specials", "all") for n in (512, 1031)]
    rows += [sized("long", length=7, most_axes=0) | filled("specials", "all", variant=n) for n in range(3)]
    rows = [row | {"shape broadcasts": 0} | _CONTIGUOUS for row in rows]
    names = [name for name, entry in operator.inputs.items() if entry.broadcast or not entry.shape]
    for scalar, variant in product(names if len(operator.inputs) > 1 else [], range(SPECIAL_FLOATS)):
        shapes = {f"shape broadcast {name}": BROADCASTS.index("scalar") * (name == scalar) for name in names}
        shapes |= {"shape broadcasts": 1, "shape keeper": list(operator.inputs).index(scalar) + 1}
        row = sized("long", length=40, most_axes=0) | filled("specials", "all", variant=variant)
        rows.append(row | shapes | _CONTIGUOUS)
    return rows


def _masked_slices(operator: Operator) -> list[Row]:
    """Special values at each place of many short slices, which lie along the first axis or the last."""
    axes = [
        name for name, attribute in operator.attributes.items() if any(d.axis_of for d in attribute.draws)
    ]
    return [
        sized("ranked", most_axes=3)
        | filled("masked", "all", variant=variant)
        | {f"attribute {name}": MODES.index(end) for name in axes}
        | {f"attribute {name} way": 0 for name in axes}
        for variant, end in product(range(len(MASKS)), ("low", "high") if axes else ("any",))
    ]


def _strides(limits: Limits) -> list[Row]:
    """Each variant of each layout at each rank. An order such as channels-last has kernels of its own."""
    rows = []
    for layout, name in enumerate(limits.layouts[1:], 1):
        if name == "permuted":
            fills = [filled("normal", "all") | _VARIED_DY, filled("offset", "all", variant=0)]
            ways = product([fill | _LAYOUT_FOR_ALL for fill in fills], range(1, 6), range(3))
        else:
            ways = product([filled("normal") | _VARIED_DY], range(1, 5), range(2))
        for fill, rank, variant in ways:
            rows.append(
                sized("ranked", most_axes=rank) | fill | {"layout": layout, "layout variant": variant + rank}
            )
        long = sized("long", length=1031, most_axes=2, turn=0)  # for a vector path that ignores the layout
        rows.append(long | filled("normal", "all", layout=layout) | _LAYOUT_FOR_ALL)
    return rows


def _of_rank(operator: Operator, rank: int, **labels: int) -> Row:
    """The sizes that a spec names one by one count towards the rank."""
    named = sum(not is_group for is_group in operator.size_names.values())
    return sized("ranked", most_axes=max(rank - named, 0), **labels)


def _channels_last(operator: Operator, limits: Limits) -> list[Row]:
    """Each pattern in that order, whose kernels may use another formula."""
    if "permuted" not in limits.layouts:
        return []
    order = {"layout": limits.layouts.index("permuted"), "layout variant": 1} | _LAYOUT_FOR_ALL
    return [_of_rank(operator, 4) | filled(pattern, "all") | order for pattern in PATTERNS]


def _attributes_alone(operator: Operator) -> list[Row]:
    """Each attribute at its ends while the others are left out, with room to act and a dy of ones."""
    left_out = {f"attribute {name}": MODES.index("left out") for name in operator.attributes}
    return [
        size
        | fill
        | left_out
        | {f"attribute {name}": MODES.index(mode), f"attribute {name} way": way}
        | _CONTIGUOUS
        for name, attribute in operator.attributes.items()
        for way in range(len(attribute.draws))
        for mode, size, fill in (
            ("low", sized("medium"), filled("normal")),
            ("high", sized("square", turn=0), filled("peak", variant=3, dy=0)),
        )
    ]


def _overlaps(operator: Operator, dtype: np.dtype) -> list[Row]:
    """Four large axes at once, as of an image and a window: many terms of one sign meet in each element."""
    left_out = {f"attribute {name}": MODES.index("left out") for name in operator.attributes}
    turns = range(len(operator.size_names)) if len(operator.size_names) > 3 else ()
    block = "wide block" if dtype.itemsize == 2 else "block"  # where a narrow accumulator could stall
    return [
        sized(block, turn=turn) | filled("positive", "all", dy=0) | left_out | _CONTIGUOUS for turn in turns
    ]


def _grids_and_counts(operator: Operator, limits: Limits, random: Random) -> list[Row]:
    """Past what 16 bits can count: along the working axis, and then along each."""

    def huge(pattern: str, least: int = _HUGE, **labels: int) -> Row:
        return sized("long", length=least + random.randrange(1, 5000), **labels) | filled(pattern, "all")

    turns = product(_AT_HUGE_SIZES[:3], range(max(len(operator.size_names), 2)))
    rows = [huge(pattern, most_axes=0, turn=turn) for turn, pattern in enumerate(_AT_HUGE_SIZES)]
    rows += [huge("peak", most_axes=0, turn=0) | {"variant": variant} | _CONTIGUOUS for variant in (0, 1)]
    rows += [huge(pattern, most_axes=2, turn=turn) for pattern, turn in turns]
    rows.append(huge("whole", 4 * _HUGE, most_axes=0, turn=0) | _CONTIGUOUS)
    return rows if limits.max_elements > _HUGE else []


def _every_value(operator: Operator, dtype: np.dtype, limits: Limits) -> list[Row]:
    """Where there are no more than 65,536 inputs to try."""
    row = sized("long", length=_HUGE, most_axes=0) | {EVERY_VALUE: 1, "shape broadcasts": 0} | _CONTIGUOUS
    is_few = dtype.kind != "b" and dtype.itemsize * len(operator.inputs) <= 2
    return [row] if is_few and limits.is_pointwise and limits.max_elements >= _HUGE else []


def _ambiguous_orders(operator: Operator, limits: Limits) -> list[Row]:
    """With an axis of size 1, strides fit more than one order. Here only one tensor is in another order."""
    ways = product(range(4, 6), range(2), ("one", "dy"), _UNIT_AXES) if "permuted" in limits.layouts else ()
    return [
        _of_rank(operator, rank, units=units)
        | filled("normal", "all")
        | _VARIED_DY
        | {"layout": limits.layouts.index("permuted"), "layout variant": order, "layout turn": 0}
        | {"layout target": LAYOUT_TARGETS.index(target)}
        for rank, order, target, units in ways
    ]


def _past_float32(limits: Limits) -> list[Row]:
    """Past what float32 can count."""
    row = sized("long", length=_GIANT + 3, most_axes=0, turn=0) | _CONTIGUOUS
    return (
        [row | filled(p, "all", variant=0) for p in ("constant", "peak")]
        if limits.max_elements > _GIANT
        else []
    )


def _families(
    operator: Operator, dtype: np.dtype, limits: Limits, random: Random, lap: int
) -> list[list[Row]]:
    alone = [filled("one_special", variant=variant) for variant in range(9)]
    return [
        [sized("small")] * (4 * len(_ROTA)),
        [sized("medium")] * (2 * len(_ROTA)),
        [sized("scalar") | fill for fill in [*alone, *[{}] * 5]],
        [sized("empty", turn=turn) for turn in range(8 + 2 * len(operator.size_names))],
        [sized("tiled", turn=turn) | ({} if turn % 3 else filled("normal")) for turn in range(12)],
        _tails_and_tiles(random),
        _vector_paths(random),
        _special_pairs(operator),
        [] if limits.is_pointwise else _masked_slices(operator),
        _strides(limits),
        [] if limits.is_pointwise else _channels_last(operator, limits),
        [] if limits.is_pointwise else _ambiguous_orders(operator, limits),
        _attributes_alone(operator),
        _overlaps(operator, dtype),
        _grids_and_counts(operator, limits, random),
        [] if lap else _every_value(operator, dtype, limits),
        [] if lap else _past_float32(limits),
    ]


def _in_turn(items: Sequence[Any], random: Random) -> Iterator[Any]:
    while True:
        yield from random.sample(items, len(items))


def _refills(random: Random) -> Iterator[Row]:
    for pattern, mix in zip(_in_turn(_ROTA, random), _in_turn(_MIX_ROTA, random), strict=True):
        yield filled(pattern, mix) | {REFILL: 1}


def _dealt(rows: list[Row], operator: Operator, limits: Limits, random: Random) -> Iterator[tuple[Row, Row]]:
    """A family's rows in a random order: each as it is, and with what it leaves open filled in."""
    # Fast paths are for contiguous tensors, so about half of the cases are.
    layouts = _in_turn([0] * len(limits.layouts) + list(range(1, len(limits.layouts))), random)
    targets = _in_turn(["all", "one", "all", "one", "dy", "each its own"], random)
    mixes = _in_turn(_MIX_ROTA, random)
    patterns, pairs = _in_turn(_ROTA, random), _in_turn(list(product(range(len(MODES)), repeat=2)), random)
    variants = {name: count(random.randrange(60)) for name in PATTERNS}
    seen = {0}
    for row in random.sample(rows, len(rows)):
        pattern = _PATTERN_NAMES[row["pattern"]] if "pattern" in row else next(patterns)
        layout = row["layout"] if "layout" in row else next(layouts)
        # The first time round, every tensor has the layout.
        target = next(targets) if layout and layout in seen else "all"
        seen.add(layout)
        first, step = next(pairs)
        dealt = {f"attribute {name}": first + place * step for place, name in enumerate(operator.attributes)}
        dealt |= {"layout": layout, "layout target": LAYOUT_TARGETS.index(target)}
        yield row, filled(pattern, next(mixes), variant=next(variants[pattern])) | dealt | row


def _as_refill(row: Row) -> Row:
    return {REFILL: 1} | {label: value for label, value in row.items() if label.startswith(OF_VALUES)}


def _runs(rows: list[Row], operator: Operator, limits: Limits, random: Random) -> list[list[Row]]:
    """Rows that ask for the same kind of shape take turns on one, as many as the backend would like."""
    runs: list[list[Row]] = []
    open_runs: dict[frozenset, list[Row]] = {}
    for own, row in _dealt(rows, operator, limits, random):
        kind = frozenset(item for item in own.items() if not item[0].startswith(_INCIDENTAL))
        if 0 < len(run := open_runs.get(kind, [])) < limits.cases_per_shape:
            run.append(_as_refill(row))
        else:
            open_runs[kind] = [row]
            runs.append(open_runs[kind])
    return runs


def _lap(operator: Operator, dtype: np.dtype, limits: Limits, random: Random, lap: int) -> list[list[Row]]:
    families = [
        _runs(rows, operator, limits, random) for rows in _families(operator, dtype, limits, random, lap)
    ]
    placed = [((index + 0.5) / len(runs), run) for runs in families for index, run in enumerate(runs)]
    return [run for _, run in sorted(placed, key=lambda entry: entry[0])]


def plan(
    operator: Operator, dtype: np.dtype, limits: Limits, random: Random, laps: int | None
) -> Iterator[Row]:
    """With no end to the laps, those after the first fill each small shape many times, which costs little."""
    echoes, refills = count(), _refills(random)
    for lap in count() if laps is None else range(laps):
        for index, run in enumerate(_lap(operator, dtype, limits, random, lap)):
            yield from run
            length = min(run[0].get("size length", 0), limits.max_elements)
            if lap and laps is None and length <= _SMALL:
                yield from islice(refills, _REFILLS_PAST_THE_PLAN)
            if index % (6 if operator.attributes else 15) == 2 and length < _HUGE:
                yield {ECHO: next(echoes)}
