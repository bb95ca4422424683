"""The lines of a script that make one call, and those that judge it."""

import re
from contextlib import suppress
from typing import Any

import numpy as np

from opconform.backend.call import Tensor, each, members
from opconform.backend.kernel import Kernel
from opconform.backend.overwriting import overwritten, unshared
from opconform.checks.indices import is_index
from opconform.checks.trial import Trial
from opconform.dtypes import from_parts
from opconform.errors import UsageError
from opconform.oracle.expected import Expected
from opconform.oracle.trace import Unjudgeable
from opconform.oracle.truth import output_names
from opconform.runner.saved.script.literals import Code, literal


class CallWriter:
    def __init__(self, trial: Trial, check: str, stands_alone: bool):
        self._trial, self._check, self._case, self._side = trial, check, trial.case, trial.bench.side
        self._backend, self._stands_alone = self._side.backend, stands_alone
        self._lines: list[str] = []
        self._results = 0
        self.comparisons: list[str] = []

    def lines(self, suffix: str) -> list[str]:
        """`suffix` tells its variables from those of other calls."""
        self._suffix, trial = suffix, self._trial
        self._lines.append("")
        if trial.invalid:
            self._refusal()
        elif self._check == "inference":
            self._inference()
        elif self._check == "in_place":
            self._in_place()
        else:
            if self._check != "gradient":
                self._forward()
            has_gradient = trial.bench.has_gradient and self._backend.has_gradient(trial.operator)
            if self._check != "reference" and has_gradient:
                with suppress(Unjudgeable):
                    self._gradient()
        return self._lines

    def _lend(self, name: str, argument: Any, is_output: bool = False) -> Any:
        labels = (label for label, _ in members(name, argument))

        def lend(tensor: Tensor) -> Code:
            label, tensor = next(labels), unshared(tensor) if is_output else tensor
            variable = re.sub(r"\W+", "_", f"{label}_in{self._suffix}").replace("__", "_")
            layout = f", {tensor.strides}, {tensor.offset}" * bool(tensor.strides or tensor.offset)
            made = f"tensor({label!r}, {literal(tensor.values)}{layout}{', is_output=True' * is_output})"
            self._lines.append(f"{variable} = {self._hooked('to_device', made)}")
            return Code(variable)

        return each(lend, argument)

    def _hooked(self, hook: str, code: str) -> Code:
        return Code(f"backend.{hook}({code})" if getattr(self._backend.namespace, hook) else code)

    def _inputs(self, *outputs: str) -> dict[str, Any]:
        written = {*outputs, *overwritten(self._case).values()}
        return {name: self._lend(name, own, name in written) for name, own in self._case.inputs.items()}

    def _call(self, suffix: str, tensors: Any, **out: Any) -> str:
        """The kernel itself arranges the arguments, for a function that only writes them down."""
        operator = self._trial.operator
        name = operator.op + suffix
        function = f"backend.{name}" if self._stands_alone else f"backend.function({name!r})"

        def scribe(*by_position: Any, **by_name: Any) -> str:
            named = [f"{key}={self._value(value)}" for key, value in by_name.items()]
            return f"{function}({', '.join([*map(self._value, by_position), *named])})"

        kernel = self._backend.kernel(operator, suffix)
        if kernel is None:
            raise NotImplementedError(f"it has no {name}")
        scribe.__signature__ = kernel.signature  # type: ignore[attr-defined]
        return Kernel(scribe, operator, suffix)(list(tensors), self._case.attributes, **out)

    def _value(self, value: Any) -> str:
        if not isinstance(value, np.dtype):
            return repr(value)
        dtype = f"np.dtype({value.name!r})"
        return self._hooked("to_dtype", dtype) if self._stands_alone else f"backend.attribute({dtype})"

    def _result(self, code: str) -> str:
        self._results += 1
        variable = f"result{self._results}{self._suffix}"
        self._lines.append(f"{variable} = {code}")
        return variable

    def _expect(self, name: str, code: str, expected: Expected, place: int | None = None) -> None:
        index_dtype, dtypes = self._side.terms.index_dtype, [expected.dtype.name]
        if index_dtype and place is not None and is_index(self._case, place):
            dtypes.append(index_dtype)
        if expected.dtype.kind == "c":
            allowance = from_parts(*(part.allowance.astype(float) for part in expected.parts))
        else:
            allowance = expected.allowance.astype(float)
        signs = [] if expected.signs_zero is None or not expected.signs_zero.any() else [expected.signs_zero]
        arrays = ", ".join(map(literal, [expected.value, allowance, *signs]))
        self.comparisons.append(f"expect({name!r}, {self._hooked('to_host', code)}, {dtypes}, {arrays})")

    def _expect_outputs(self, result: str, inputs: dict[str, Any]) -> None:
        operator, targets = self._trial.operator, overwritten(self._case)
        if operator.properties or not operator.reference:
            reminder = "only `opconform replay` judges this by all that the spec says:"
            self.comparisons.append(f"print({reminder!r}, {result})")
        if not operator.reference:
            return
        truth = self._trial.truth(self._side)
        names = output_names(operator, len(truth.outputs), truth.is_tuple)
        for place, (name, expected) in enumerate(zip(names, truth.outputs, strict=True)):
            code = f"flat({result})[{place}]"
            if place in targets and not self._backend.namespace.is_immutable:
                code = f"flat({inputs[targets[place]]})[0]"
            elif targets:  # the kernel need not return what it left in its inputs
                earlier = sum(target < place for target in targets)
                code = f"flat({result})[{place} - {earlier} * (len(flat({result})) < {len(names)})]"
            self._expect(name, code, expected, place)

    def _forward(self) -> None:
        kernel: Any = self._backend.kernel(self._trial.operator)
        inputs, targets = self._inputs(), overwritten(self._case)
        if not kernel.needs_out:
            self._expect_outputs(self._result(self._call("", inputs.values())), inputs)
        if kernel.takes_out:
            slots = [slot for place, slot in enumerate(self._trial.slot_list) if place not in targets]
            blanks = [self._hooked("to_device", f"blank({shape}, {dtype.name!r})") for shape, dtype in slots]
            blanks = blanks or [inputs[name] for name in targets.values()]
            is_tuple = len(blanks) > 1 or (not targets and isinstance(self._trial.slots, list))
            out = self._result(repr(tuple(blanks) if is_tuple else blanks[0]))
            self._lines.append(self._call("", inputs.values(), out=Code(out)))
            self._expect_outputs(out, inputs)

    def _in_place(self) -> None:
        for name in self._trial.operator.in_place:
            own = self._case.inputs[name]
            fits = isinstance(own, Tensor) and self._trial.slots == (own.values.shape, own.values.dtype)
            if fits and unshared(own) is own:  # type: ignore[arg-type]
                inputs = self._inputs(name)
                self._lines.append(self._call("", inputs.values(), out=inputs[name]))
                self._expect_outputs(self._result(inputs[name]), inputs)

    def _gradient(self) -> None:
        trial, operator = self._trial, self._trial.operator
        if not (operator.reference or operator.gradient.reference):
            raise UsageError(
                f"{operator.op} has no reference, so only `opconform replay` judges its gradient"
            )
        truth, inputs = trial.gradient_truth(self._side).gradients, self._inputs()
        dy = self._lend("dy", trial.dy)
        if self._backend.kernel(operator, "_grad"):
            result = self._result(self._call("_grad", [dy, *inputs.values()]))
            places = {
                label: f"flat({result}{f'[{place}]' * bool(place)})[{member}]"
                for place, (name, own) in enumerate(inputs.items())
                for member, (label, _) in enumerate(members(name, own))
            }
        else:
            wanted = {
                label: variable
                for name, own in inputs.items()
                for label, variable in members(name, own)
                if operator.gradient.is_needed(name)
            }
            names = ", ".join(wanted.values())
            result = self._result(
                f"backend.vjp(lambda {names}: {self._call('', inputs.values())}, {dy}, {names})"
            )
            places = {label: f"{result}[{place}]" for place, label in enumerate(wanted)}
        for label, expected in truth.items():
            if label in places and operator.gradient.is_needed(label):
                self._expect(f"d{label}", places[label], expected)

    def _inference(self) -> None:
        trial = self._trial
        if not trial.operator.reference or not self._backend.kernel(trial.operator, "_infer"):
            raise UsageError("only `opconform replay` judges this inference")
        result = self._result(self._call("_infer", self._host_inputs()))
        slots = [(shape, dtype.name) for shape, dtype in trial.slot_list]
        self.comparisons.append(f"expect_inferred({result}, {slots})")

    def _host_inputs(self) -> list[Any]:
        return [each(lambda tensor: literal(tensor.values), own) for own in self._case.inputs.values()]

    def _refusal(self) -> None:
        invalid: Any = self._trial.invalid
        is_inference = self._check == "inference"
        tensors = self._host_inputs() if is_inference else self._inputs().values()
        call = self._call("_infer" * is_inference, tensors)
        self._lines += ["try:", f"    {call}", "except Exception as error:", "    print('refused:', error)"]
        if invalid.must_refuse or is_inference:
            self._lines += ["else:", f"    problems.append({f'it must refuse, since {invalid.reason}'!r})"]
