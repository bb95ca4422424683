"""Makes backend functions from the formulas, with any of their parts replaced."""

import dis
import functools
import inspect
from types import CodeType, FunctionType

import numpy as np

from detection.kernels import (
    activations,
    axes,
    elementwise,
    indexing,
    linear,
    normalization,
    ordering,
    primitives,
    probabilities,
    reductions,
    windows,
)
from detection.kernels.primitives import is_float

FLOATS = ("float16", "bfloat16", "float32", "float64")
DTYPES = (*FLOATS, "bool", *(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)))


def _defined_in(*modules):
    return {
        name: value
        for module in modules
        for name, value in vars(module).items()
        if inspect.isfunction(value) and value.__module__ == module.__name__
    }


def _operators_in(*modules):
    return [name for name in _defined_in(*modules) if not name.startswith("_") and not name.endswith("_grad")]


_ELEMENTWISE_FAMILIES = (elementwise, activations)
_FAMILIES = (
    *_ELEMENTWISE_FAMILIES,
    reductions,
    ordering,
    indexing,
    linear,
    normalization,
    probabilities,
    windows,
)
FUNCTIONS = _defined_in(primitives, axes, *_FAMILIES)
OPERATORS = _operators_in(*_FAMILIES)
ELEMENTWISE = [op for op in _operators_in(*_ELEMENTWISE_FAMILIES) if op != "divide_backward"]


def _globals_used(code):
    names = {step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"}
    return names.union(*(_globals_used(inner) for inner in code.co_consts if isinstance(inner, CodeType)))


@functools.cache
def parts_of(name):
    """The names of a function and of all that it calls, directly or not."""
    function = FUNCTIONS[name]
    called = _globals_used(function.__code__) & function.__globals__.keys() & FUNCTIONS.keys()
    return frozenset({name}.union(*map(parts_of, called)))


def _linked(replacements):
    """A private copy of every function, in which calls go to the replacements."""
    linked, scopes = {}, {}
    for name, function in (FUNCTIONS | replacements).items():
        linked[name] = function
        if getattr(function, "__module__", None) == FUNCTIONS[name].__module__:
            if function.__module__ not in scopes:
                scopes[function.__module__] = dict(function.__globals__)
            linked[name] = FunctionType(
                function.__code__, scopes[function.__module__], name, function.__defaults__
            )
    for scope in scopes.values():
        scope.update({name: linked[name] for name in scope.keys() & linked.keys()})
    return linked


def map_tensors(function, value):
    """Applies a function to each tensor in an argument or a result, however nested."""
    if isinstance(value, tuple | list):
        return type(value)(map_tensors(function, item) for item in value)
    return function(np.asarray(value)) if isinstance(value, np.ndarray | np.generic) else value


def tensors_in(value):
    found = []
    map_tensors(found.append, value)
    return found


def _result_dtype(name, tensors, attributes):
    if name.endswith("_grad"):
        return next(x.dtype for x in tensors_in(tensors[1:]) if is_float(x.dtype))
    if attributes.get("dtype") is not None:
        return attributes["dtype"]
    return next((x.dtype for x in tensors_in(tensors) if is_float(x.dtype)), None)


def ship(name, **replacements):
    """The backend function for an operator or its gradient: load, compute, and store into fresh arrays."""
    linked = _linked(replacements)
    formula, load, store = linked[name], linked["load"], linked["store"]

    def load_tensor(x):
        # A NumPy scalar is an attribute, and must not widen the arithmetic.
        return x.item() if isinstance(x, np.generic) else map_tensors(load, x)

    @functools.wraps(formula)
    def kernel(*tensors, **attributes):
        dtype = _result_dtype(name, tensors, attributes)
        with np.errstate(all="ignore"):
            result = formula(
                *map_tensors(load, tensors), **{k: load_tensor(v) for k, v in attributes.items()}
            )
            return map_tensors(lambda y: store(y, dtype) if is_float(y.dtype) else y.copy(), result)

    return kernel


def with_out(kernel, write=np.copyto):
    """The kernel with an `out` parameter, filled by `write(out, result)`."""

    @functools.wraps(kernel)
    def writing(*tensors, out=None, **attributes):
        result = kernel(*tensors, **attributes)
        if out is None:
            return result
        write(out, result)
        return out

    signature = inspect.signature(kernel)
    out = inspect.Parameter("out", inspect.Parameter.KEYWORD_ONLY, default=None)
    writing.__signature__ = signature.replace(parameters=[*signature.parameters.values(), out])
    return writing


def with_gradient(op):
    return [name for name in (op, f"{op}_grad") if name in FUNCTIONS]


def users_of(*parts):
    """The operators that, forward or backward, call one of these functions."""
    return [op for op in OPERATORS if any(parts_of(name) & set(parts) for name in with_gradient(op))]


def backend(ops=None, dtypes=DTYPES, **replacements):
    """The globals of a backend file. By default it holds the operators that the replacements touch."""
    names = [name for op in ops or users_of(*replacements) for name in with_gradient(op)]
    kernels = {name: ship(name, **replacements) for name in names}
    kernels |= {name: with_out(kernels[name]) for name in names if name in ELEMENTWISE}
    return {**kernels, "__all__": names, "DTYPES": dtypes}
