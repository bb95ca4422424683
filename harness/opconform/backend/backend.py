"""A backend under test. Every call goes through here, on guarded copies of a case's tensors."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import Any

import numpy as np

from opconform.backend.autograd import Differentiated
from opconform.backend.call import Call, Tensor, each
from opconform.backend.composite import run_composite
from opconform.backend.conduct import EarlierOutputs, Fault, Raised, Trespass
from opconform.backend.isolation import Isolation
from opconform.backend.kernel import Kernel
from opconform.backend.lending import Loans
from opconform.backend.memory import Overrun
from opconform.backend.namespace import Namespace
from opconform.backend.overwriting import gather, overwritten, unshared
from opconform.backend.profile import read_profile
from opconform.dtypes import Array, Shape
from opconform.errors import describe
from opconform.spec.document import Document
from opconform.spec.operator import Operator

Slot = tuple[Shape, np.dtype]


class Backend:
    def __init__(self, name: str, profile: str | Path | None = None):
        self.name = name
        self._isolation = Isolation()
        self.namespace = self._isolation.load(Namespace, name)
        path = profile or self.namespace.profile_path
        self.profile_document = Document.read(Path(path)) if path else None
        self.profile = read_profile(self.profile_document)
        # The worker puts something here that tells its parent when the backend has control.
        self.beacon: AbstractContextManager[Any] = nullcontext()
        self.lost_layouts: set[str] = set()
        self._earlier = EarlierOutputs()
        self._kernels: dict[str, tuple[Operator, Kernel | None]] = {}

    def kernel(self, operator: Operator, suffix: str = "") -> Kernel | None:
        name = operator.op + suffix
        if name not in self._kernels or self._kernels[name][0] is not operator:
            function = self.namespace.function(name)
            self._kernels[name] = (operator, Kernel(function, operator, suffix) if function else None)
        return self._kernels[name][1]

    def is_composite(self, operator: Operator) -> bool:
        return self.namespace.allows_composites and bool(operator.reference) and not self.kernel(operator)

    def has_gradient(self, operator: Operator) -> bool:
        kernel = self.kernel(operator)
        return bool(
            self.kernel(operator, "_grad") or (self.namespace.vjp and kernel and not kernel.needs_out)
        )

    def start_job(self) -> None:
        self.lost_layouts.clear()
        self.forget()

    def forget(self) -> None:
        """Stops watching earlier outputs."""
        self._earlier.clear()

    def forward(self, call: Call) -> Any:
        """The outputs, on the host, as the backend grouped them."""
        return self._lending(self._forward, call)

    def forward_into(self, call: Call, out: Slot | list[Slot]) -> Any:
        """What a call leaves in poisoned buffers, given as `out`: one for each output that is no input."""
        return self._lending(self._forward_into, call, out)

    def forward_in_place(self, call: Call, name: str) -> Array:
        """What a call leaves in one of its inputs, given as `out`."""
        return self._lending(self._forward_in_place, call, name)

    def composite(self, call: Call, output_dtypes: Sequence[np.dtype]) -> Any:
        return self._lending(self._composite, call, output_dtypes)

    def gradients(self, call: Call, dy: Any) -> Any:
        """One entry for each input, as `op_grad` returns them."""
        return self._lending(self._gradients, call, dy)

    def forward_under_vjp(self, call: Call, slots: list[Slot]) -> list[Array]:
        """The outputs of a call that is being differentiated. All must be floats."""
        return self._lending(self._forward_under_vjp, call, slots)

    def infer(self, call: Call, dy: Any = None) -> Any:
        """Inference runs nothing on a device, so it is given host arrays."""
        arguments = [dy] * (dy is not None) + list(call.inputs.values())
        arrays = each(lambda tensor: tensor.values.copy(), arguments)
        return self._in_control(self._invoke, call, "_infer" if dy is None else "_grad_infer", arrays)

    def run_between_fences(self, call: Call, dy: Any = None) -> None:
        """Repeats a call of a native plugin with its tensors against unreadable pages. It may decline."""
        if dy is None or self.kernel(call.operator, "_grad"):
            for is_at_end in (True, False):
                self._in_control(self._between_fences, call, dy, is_at_end)

    def _in_control(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with self.beacon:
            try:
                return self._isolation.run(function, *arguments)
            except NotImplementedError, Fault, SystemExit, KeyboardInterrupt:
                raise
            except Overrun as error:
                raise Trespass(str(error)) from None
            except BaseException as error:  # a panic in a Rust extension is no Exception
                raise Raised(f"it raised {describe(error)}") from error

    def _lending(self, use: Callable[..., Any], *arguments: Any) -> Any:
        def lend_and_take_back() -> Any:
            loans = Loans(self.namespace, self.lost_layouts)
            answer = use(loans, *arguments)
            try:
                loans.take_back()
            except Trespass as violation:
                violation.returned = answer
                raise
            return answer

        return self._in_control(lend_and_take_back)

    def _forward(self, loans: Loans, call: Call) -> Any:
        return self._keep("forward", self._compute(call, loans.inputs(call, overwritten(call).values())))

    def _forward_into(self, loans: Loans, call: Call, out: Slot | list[Slot]) -> Any:
        targets = overwritten(call)
        tensors, slots = loans.inputs(call, targets.values()), out if isinstance(out, list) else [out]
        buffers = [loans.buffer(*slot) for place, slot in enumerate(slots) if place not in targets]
        if targets and not buffers:
            buffers = [tensors[list(call.inputs).index(name)] for name in targets.values()]
        is_tuple = len(buffers) > 1 if targets else isinstance(out, list)
        given = tuple(buffers) if is_tuple else buffers[0]
        self._invoke(call, "", tensors, out=given)
        return each(self.namespace.on_host, gather(call, tensors, given, None) if targets else given)

    def _forward_in_place(self, loans: Loans, call: Call, name: str) -> Array:
        tensors = loans.inputs(call, [name])
        target = tensors[list(call.inputs).index(name)]
        self._invoke(call, "", tensors, out=target)
        return self.namespace.on_host(target)

    def _composite(self, loans: Loans, call: Call, output_dtypes: Sequence[np.dtype]) -> Any:
        return each(self.namespace.on_host, run_composite(call, loans.inputs(call), output_dtypes))

    def _gradients(self, loans: Loans, call: Call, dy: Any) -> Any:
        upstream = loans.argument("dy", dy)
        if self.kernel(call.operator, "_grad"):
            return self._keep("gradient", self._invoke(call, "_grad", [upstream, *loans.inputs(call)]))
        return self._keep("gradient", self._differentiated(loans, call).gradients(upstream))

    def _forward_under_vjp(self, loans: Loans, call: Call, slots: list[Slot]) -> list[Array]:
        ones = loans.argument("dy", tuple(Tensor(np.ones(*slot)) for slot in slots))
        return [
            self.namespace.on_host(y).conj()
            for y in self._differentiated(loans, call).conjugate_outputs(ones)
        ]

    def _between_fences(self, call: Call, dy: Any, is_at_end: bool) -> None:
        fences = self.namespace.fences
        outputs = call.operator.output_names if dy is None else [f"d{name}" for name in call.tensors]
        inputs = call.inputs | {
            name: each(unshared, call.inputs[name]) for name in overwritten(call).values()
        }
        with fences.around(is_at_end, outputs):
            tensors = [fences.input(name, argument) for name, argument in inputs.items()]
            with suppress(Exception):
                if dy is None:
                    self._compute(call, tensors)
                else:
                    self._invoke(call, "_grad", [fences.input("dy", dy), *tensors])

    def _compute(self, call: Call, tensors: list[Any]) -> Any:
        """The outputs as the backend holds them, with those that it left in its inputs."""
        targets = overwritten(call)
        if not targets or not (kernel := self.kernel(call.operator)) or self.namespace.is_immutable:
            return self._invoke(call, "", tensors)
        given = dict(zip(call.inputs, tensors, strict=True))
        told = {"_overwritten": {i: given[name] for i, name in targets.items()}}
        returned = self._invoke(call, "", tensors, **(told if kernel.takes_overwritten else {}))
        return gather(call, tensors, returned, self.namespace.on_host)

    def _invoke(self, call: Call, suffix: str, tensors: list[Any], **out: Any) -> Any:
        kernel = self.kernel(call.operator, suffix)
        if kernel is None:
            raise NotImplementedError(f"it has no {call.operator.op}{suffix}")
        attributes = call.attributes and {n: self.namespace.attribute(v) for n, v in call.attributes.items()}
        try:
            return kernel(tensors, attributes, **out)
        except TypeError as error:
            if "argument" not in str(error):
                raise
            problem = kernel.misfit or f"it raised {describe(error)}; the signature is {kernel.expected}"
            raise Raised(problem) from error

    def _differentiated(self, loans: Loans, call: Call) -> Differentiated:
        tensors = loans.inputs(call, overwritten(call).values())
        return Differentiated(call, tensors, self._compute, self.namespace.vjp)

    def _keep(self, function: str, returned: Any) -> Any:
        on_host = each(self.namespace.on_host, returned)
        self._earlier.replace(function, returned, on_host, self.namespace.on_host)
        return on_host
