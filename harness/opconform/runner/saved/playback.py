"""A recording as the second backend: it answers the calls that it holds, and declines every other."""

from collections.abc import Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from opconform import dtypes
from opconform.backend.backend import Backend
from opconform.backend.call import Call, Tensor, each, members
from opconform.backend.conduct import Fault, Raised, Trespass
from opconform.backend.kernel import Kernel
from opconform.backend.profile import Known, Terms
from opconform.cases.case import Case
from opconform.cases.generator import NoCase
from opconform.cases.saved import decode
from opconform.checks.bench import Side
from opconform.dtypes import Array
from opconform.oracle.precision import Accuracy
from opconform.results import BackendInfo
from opconform.runner.saved.recording import BOUND_KEYS, Answer, Recording
from opconform.spec.expression import Scope
from opconform.spec.operator import Operator

_FAULTS: dict[Any, type[Fault]] = {"value": Fault, "memory": Trespass}


def _digest(operator: Operator, scope: Scope) -> bytes:
    """Of a call's values. Indices are the same whichever `index_dtype` they are in."""
    digest = sha256(repr([scope[name] for name in operator.attributes if name in scope]).encode())
    for name in operator.inputs:
        for label, values in members(name, scope[name]):
            digest.update(f"{label}{values.shape}".encode())
            digest.update((values.astype(np.int64) if values.dtype.kind in "iu" else values).tobytes())
    return digest.digest()


def _key(call: Call) -> tuple:
    return _digest(call.operator, call.scope()), *((t.strides, t.offset) for t in call.tensors.values())


class StaleRecordingError(Exception):
    """The spec has changed so that the recorded calls no longer fit it."""


class _RecordedKnown(Known):
    """A profile's entry whose condition is a set of recorded calls."""

    operator: Any
    digests: frozenset[bytes]

    def evaluate_when(self, scope: Scope) -> Array:
        return np.array(_digest(self.operator, scope) in self.digests)


class _Track:
    """One recorded job, read."""

    def __init__(self, recording: Recording, operator: Operator, dtype: str):
        self.job = job = recording.job(operator.op, dtype)
        self.fits = job.inputs == list(operator.inputs) and set(job.attributes) <= operator.attributes.keys()
        self.cases = (
            decode(recording.cases(operator.op, dtype), lambda _: operator).calls if self.fits else []
        )
        arrays = recording.arrays(operator.op, dtype)

        def load(answer: Answer | None) -> dict[str, Array] | Answer | None:
            if answer is None or answer.fault:
                return answer
            return {
                name: arrays[stored.array].astype(dtypes.DTYPES.get(stored.dtype, arrays[stored.array].dtype))
                for name, stored in answer.tensors.items()
            }

        self.answers: dict[tuple, Any] = {}
        for place, case in enumerate(self.cases):
            self.answers.setdefault(_key(case), load(job.outputs[place]))
            self.answers.setdefault(_gradient_key(case, case.dy), load(job.gradients[place]))
        digests = [_digest(operator, case.scope()) for case in self.cases]
        self.known = [
            _RecordedKnown(
                op=(operator.op,),
                reason=excuse.reason,
                check=excuse.check,
                kind=excuse.kind,
                operator=operator,
                digests=frozenset(digests[index] for index in excuse.calls),
                **{name: value for name, value in excuse.bounds.items() if name in BOUND_KEYS},
            )
            for excuse in (job.known if self.fits else ())
        ]


def _gradient_key(call: Call, dy: Any) -> tuple:
    return _key(call), "dy", *(tensor.values.tobytes() for _, tensor in members("", dy))


class Playback(Backend):
    def __init__(self, name: str, path: Path):
        super().__init__(__package__)  # a module with no operator, no hook and no profile
        self.name, self._recording = name, Recording(path)
        self.namespace.dtypes = tuple(dtypes.DTYPES)
        self._open: tuple[Operator | None, str] = None, ""

    @property
    def info(self) -> BackendInfo:
        recorded = self._recording.header.backend
        return replace(recorded, name=self.name, notes=[f"a recording of {recorded.name}"])

    def side(self, operator: Operator, dtype: str, accuracy: Accuracy) -> Side:
        """Turns to a job, whose calls it answers from now on."""
        if dtype not in self._recording.header.jobs.get(operator.op, ()):
            return Side(self, Terms(offers_dtype=False), accuracy)
        if self._open[0] is not operator or self._open[1] != dtype:
            with self._recording.reading():
                self._track, self._open = _Track(self._recording, operator, dtype), (operator, dtype)
        job = self._track.job
        terms = Terms(shortcuts=job.shortcuts, tolerance=job.tolerance, known=tuple(self._track.known))
        return Side(self, terms, replace(accuracy, shortcuts=job.shortcuts, tolerance=job.tolerance))

    def cases_for(self, side: Side) -> Iterator[Case]:
        """Those within a side's limits. The smallest come first, since a recorded case cannot be shrunk."""
        if not self._track.fits:
            raise StaleRecordingError(
                f"the spec's signature has changed since {self.name} was recorded; record it again"
            )
        recorded, wanted = (np.dtype(terms.index_dtype or "int64") for terms in (self._track.job, side.terms))
        cases = [case for case in sorted(self._track.cases, key=lambda c: c.elements) if side.admits(case)]
        if not cases:
            raise NoCase(f"no recorded case is within the limits of {side.backend.name}")
        return (_with_indices(case, recorded, wanted) for case in cases)

    def kernel(self, operator: Operator, suffix: str = "") -> Kernel | None:
        is_held = not suffix and operator.op in self._recording.header.jobs
        return Kernel(lambda *tensors, **attributes: None, operator) if is_held else None

    def has_gradient(self, operator: Operator) -> bool:
        return any(self._track.job.gradients)

    def forward(self, call: Call) -> Any:
        outputs = tuple(self._answer(_key(call)).values())
        return outputs[0] if len(outputs) == 1 else outputs

    def gradients(self, call: Call, dy: Any) -> Any:
        given = self._answer(_gradient_key(call, dy))
        return tuple(
            [given.get(label) for label, _ in members(name, argument)]
            if isinstance(argument, list)
            else given.get(name)
            for name, argument in call.inputs.items()
        )

    def _answer(self, key: tuple) -> dict[str, Array]:
        answer = self._track.answers.get(key)
        if answer is None:
            raise NotImplementedError("the recording does not hold this call")
        if isinstance(answer, Answer):
            raise _FAULTS.get(answer.kind, Raised)(answer.fault)
        return answer


def _with_indices(case: Case, recorded: np.dtype, wanted: np.dtype) -> Case:
    def cast_one(tensor: Tensor) -> Tensor:
        return (
            replace(tensor, values=tensor.values.astype(wanted))
            if tensor.values.dtype == recorded
            else tensor
        )

    inputs = case.operator.inputs
    return replace(
        case,
        inputs={
            name: each(cast_one, own) if inputs[name].dtype else own for name, own in case.inputs.items()
        },
    )
