"""One entry of a plugin's table, as the functions that a Python backend would have."""

import ctypes
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from inspect import Parameter, Signature
from typing import Any

from opconform.backend import cuda
from opconform.backend.native import abi, convert
from opconform.backend.native.devices import Cuda, Host
from opconform.backend.native.fences import Fences
from opconform.backend.native.outputs import CALLBACK, Allocated, Given, Inferred, Outputs

_EXCEPTIONS = {abi.UNSUPPORTED: NotImplementedError, abi.INVALID: ValueError}
_DY = Parameter("dy", Parameter.POSITIONAL_ONLY)
_TENSORS = Parameter("tensors", Parameter.VAR_POSITIONAL)
_OUT = Parameter("out", Parameter.KEYWORD_ONLY, default=None)
_OVERWRITTEN = Parameter("_overwritten", Parameter.KEYWORD_ONLY, default=None)


class _PluginDefault:
    def __repr__(self) -> str:
        return "<the plugin's default>"


_DEFAULT = _PluginDefault()


def invoke(function: Callable[..., int], options: ctypes.Array, outputs: Outputs, **fields: Any) -> None:
    """Calls a function of the plugin, and raises if it or the host found a fault."""
    call = abi.Call(
        ctypes.sizeof(abi.Call),
        options=options,
        option_count=len(options),
        shapes_only=isinstance(outputs, Inferred),
        host=outputs,
        output=CALLBACK,
        **fields,
    )
    status = function(call)
    outputs.device.take_back()
    outputs.raise_faults()
    if status != abi.OK:
        message = convert.from_text(call.message) or f"the plugin returned status {status} and no message"
        raise _EXCEPTIONS.get(status, RuntimeError)(message)


class NativeOperator:
    def __init__(self, entry: abi.Operator, options: ctypes.Array, fences: Fences) -> None:
        self._entry, self._options, self._fences = entry, options, fences
        self._name = convert.from_text(entry.name)
        self._attribute_names = convert.from_text(entry.attributes).split()
        self._device: Callable[[], Host] = Host
        if entry.flags & abi.ON_CUDA:
            self._device = partial(Cuda, cuda.start("a plugin on CUDA"))

    def functions(self) -> dict[str, Callable[..., Any]]:
        """`op`, and whichever of `op_grad`, `op_infer` and `op_grad_infer` the plugin has."""
        infers, has_gradient = self._entry.flags & abi.INFERS, self._entry.gradient
        candidates: list[tuple[Any, str, Callable[..., Any], list[Parameter]]] = [
            (True, "", self._compute, [_TENSORS, _OUT, _OVERWRITTEN]),
            (infers, "_infer", self._infer, [_TENSORS]),
            (has_gradient, "_grad", partial(self._gradient, self._allocated), [_DY, _TENSORS]),
            (infers and has_gradient, "_grad_infer", partial(self._gradient, Inferred), [_DY, _TENSORS]),
        ]
        return {
            self._name + suffix: self._as_function(self._name + suffix, method, parameters)
            for present, suffix, method, parameters in candidates
            if present
        }

    def _as_function(
        self, name: str, method: Callable[..., Any], parameters: list[Parameter]
    ) -> Callable[..., Any]:
        def function(*arguments: Any, **keywords: Any) -> Any:
            return method(*arguments, **keywords)

        attributes = [
            Parameter(key, Parameter.KEYWORD_ONLY, default=_DEFAULT) for key in self._attribute_names
        ]
        function.__name__ = function.__qualname__ = name
        vars(function)["__signature__"] = Signature([*parameters, *attributes])
        return function

    def _allocated(self, overwritten: Sequence[Any] = ()) -> Allocated:
        return Allocated(self._device(), self._fences, overwritten)

    def _compute(self, /, *tensors: Any, out: Any = None, _overwritten: Any = None, **attributes: Any) -> Any:
        """`_overwritten` has, by the place of an output, the input that it goes into."""
        if out is None:
            places = range(max(_overwritten) + 1) if _overwritten else ()
            targets = [array for i in places for array in convert.members(_overwritten.get(i)) or [None]]
            return self._forward(self._allocated(targets), tensors, attributes, targets)
        arrays = convert.members(out)
        outputs = Given(self._device(), arrays)
        result = self._forward(outputs, tensors, attributes)
        if len(outputs.by_index) != len(arrays):
            raise ValueError(f"out has {len(arrays)} arrays, but the plugin gave {len(outputs.by_index)}")
        return result

    def _infer(self, /, *tensors: Any, **attributes: Any) -> Any:
        return self._forward(Inferred(), tensors, attributes)

    def _forward(
        self,
        outputs: Outputs,
        tensors: Sequence[Any],
        attributes: Mapping[str, Any],
        targets: Sequence[Any] = (),
    ) -> Any:
        # It may overwrite an input without asking for it as an output.
        found = {index: array for index, array in enumerate(targets) if array is not None}
        found |= self._run(self._entry.forward, outputs, (), tensors, attributes)
        variadic = self._entry.flags & abi.VARIADIC_OUTPUTS
        indices = range(len(found) if variadic else max(len(found), 1))
        for index in indices:
            if index not in found:
                raise RuntimeError(f"the plugin never asked for output {index}")
        return tuple(found[index] for index in indices) if variadic or len(found) > 1 else found[0]

    def _gradient(
        self, make_outputs: Callable[[], Outputs], dy: Any, /, *tensors: Any, **attributes: Any
    ) -> tuple[Any, ...]:
        found = self._run(self._entry.gradient, make_outputs(), convert.members(dy), tensors, attributes)
        gradients, start = [], 0
        for argument in tensors:
            group = [found.pop(start + item, None) for item in range(len(convert.members(argument)))]
            start += len(group)
            gradients.append(group if isinstance(argument, list | tuple) else next(iter(group), None))
        if found:
            raise RuntimeError(f"the plugin gave a gradient for tensor {min(found)}, of {start} passed")
        return tuple(gradients)

    def _run(
        self,
        function: Callable[..., int],
        outputs: Outputs,
        dy: Sequence[Any],
        tensors: Sequence[Any],
        attributes: Mapping[str, Any],
    ) -> dict[int, Any]:
        for name in attributes:
            if name not in self._attribute_names:
                raise TypeError(f"{self._name}() got an unexpected keyword argument {name!r}")
        given = [convert.to_attribute(*item) for item in attributes.items() if item[1] is not _DEFAULT]
        invoke(
            function,
            self._options,
            outputs,
            inputs=convert.to_arguments(tensors, outputs.device.lend),
            input_count=len(tensors),
            dy=convert.to_arguments(dy, outputs.device.lend),
            dy_count=len(dy),
            attributes=convert.c_array(abi.Attribute, given),
            attribute_count=len(given),
            context=self._entry.context,
        )
        return outputs.by_index
