"""The loaded backends of one process, and the bench that they make for a job."""

from collections.abc import Iterator
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cache, cached_property, partial
from itertools import chain, islice
from pathlib import Path

from opconform.backend.advice import advice
from opconform.backend.backend import Backend
from opconform.backend.profile import LAYOUTS, as_written
from opconform.cases.case import Case, Limits
from opconform.cases.draft import Subject
from opconform.cases.generator import example_cases
from opconform.checks.bench import Bench, Side
from opconform.dtypes import DTYPES, REAL
from opconform.errors import UsageError
from opconform.oracle.branch_points import branch_points
from opconform.oracle.precision import Accuracy
from opconform.results import BackendInfo
from opconform.runner.jobs import Description
from opconform.runner.options import BUDGETS, Options
from opconform.runner.provenance import environment, fingerprint
from opconform.runner.saved.playback import Playback
from opconform.runner.saved.recording import find_recording
from opconform.spec.catalogue import Catalogue
from opconform.spec.loader import load_spec
from opconform.spec.operator import Example, Operator

_ROOM_FOR_TILES = 2**16  # a kernel whose limits ask for 128 by 128 must fit even the quick budget


class Workshop:
    def __init__(self, options: Options):
        self.options = options
        if find_recording(options.backend):
            raise UsageError(f"{options.backend} is a recording: give it to --against")
        self.backends = [Backend(options.backend, options.profile)]
        recording = find_recording(options.against)
        self.playback = Playback(str(options.against), recording) if recording else None
        self.backends += [self.playback or Backend(options.against)] if options.against else []
        self.operator = cache(load_spec)
        self._max_elements = options.max_elements or BUDGETS[options.budget].max_elements

    @cached_property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.options.specs)

    def describe(self, specs: list[Path], others: list[Path], probes_device: bool) -> Description:
        """Each profile must fit `specs`, which are those selected. `others` are on offer beside them."""
        selected = list(map(self.operator, specs))
        extra = {operator.op: operator for operator in chain(map(self.operator, others), selected)}
        ops = sorted({*self.catalogue, *extra})

        def matching(glob: str) -> Iterator[Operator]:
            return (extra.get(op) or self.catalogue[op] for op in ops if fnmatchcase(op, glob))

        infos = []
        for backend in self.backends:
            if isinstance(backend, Playback):
                infos.append(backend.info)
                continue
            document, profile = backend.profile_document, backend.profile
            mistakes = [
                m for each in selected if backend.kernel(each) for m in profile.mistakes(each, matching)
            ]
            mistakes += profile.misspellings(ops, backend.namespace.function)
            if document and mistakes:
                raise document.error(list(dict.fromkeys(mistakes)))
            notes = [
                *advice(backend, self.catalogue, selected),
                *backend.namespace.notes(ops),
                *profile.notes(ops),
            ]
            written = as_written(document) if document else None
            infos.append(BackendInfo(backend.name, written, notes, **environment(backend, probes_device)))
        globs = self.backends[0].profile.required
        return Description(
            infos[0],
            next(iter(infos[1:]), None),
            required=[each.op for each in selected if any(fnmatchcase(each.op, glob) for glob in globs)],
            unknown_required=[glob for glob in globs if not any(fnmatchcase(op, glob) for op in ops)],
            workers=min(filter(None, (backend.profile.workers for backend in self.backends)), default=None),
            catalogue_size=len(ops),
            fingerprint=fingerprint(specs),
        )

    def bench(self, operator: Operator, dtype_name: str) -> Bench:
        dtype = DTYPES[dtype_name]
        elements = self._max_elements
        tested = self.backends[0]
        terms = tested.profile.terms(operator.op, dtype_name, tested.namespace.device)
        if terms.require and not self.options.max_elements:
            elements = max(elements, _ROOM_FOR_TILES)
        accuracy = Accuracy(self.options.accuracy == "strict", max_elements=elements)

        def side_of(backend: Backend) -> Side:
            if isinstance(backend, Playback):
                return backend.side(operator, dtype_name, accuracy)
            side = Side.of(backend, operator, dtype, accuracy)
            return replace(side, terms=side.terms.about(operator))

        sides = list(map(side_of, self.backends))
        is_asked_for = (
            dtype_name in self.options.dtypes
            or self.catalogue.is_users(operator.op)
            or operator.op not in self.catalogue
            or set(operator.dtypes).isdisjoint(REAL)
        )
        against = next(iter(sides[1:]), None)
        return Bench(operator, dtype, sides[0], against, self.options.deterministic, is_asked_for)

    def other_benches(self, op: str) -> Iterator[Bench]:
        """One for each other operator that the backend has, selected or not."""
        for name in self.catalogue:
            if name != op and self.backends[0].namespace.function(name):
                operator = self.catalogue[name]
                benches = (self.bench(operator, d) for d in sorted(operator.dtypes, key="float32".__ne__))
                yield from islice((bench for bench in benches if not bench.lacks_operator(bench.side)), 1)

    def ordinary_case(self, bench: Bench) -> Case | None:
        """A small one, with nothing in it to upset a kernel."""
        return next(example_cases(self.subject(bench), [Example()]), None)

    def subject(self, bench: Bench) -> Subject:
        """Only the backend under test steers the cases, so they are the same with or without a second one."""
        terms, kernel = bench.side.terms, bench.side.backend.kernel(bench.operator)
        limits = Limits(
            max_elements=bench.side.accuracy.max_elements or self._max_elements,
            is_pointwise=bench.is_pointwise,
            cases_per_shape=bench.side.backend.namespace.cases_per_shape,
            layouts=tuple(layout for layout in LAYOUTS if layout in terms.layouts),
            require=terms.require,
            left_out=kernel.lacks if kernel else frozenset(),
            index_dtype=DTYPES[terms.index_dtype] if terms.index_dtype else None,
        )
        return Subject(bench.operator, bench.dtype, limits, partial(branch_points, dtype=bench.dtype))
