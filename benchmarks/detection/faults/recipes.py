"""Ways to break a right kernel. A recipe takes a function's name and returns a fresh, faulty kernel."""

import ast
import functools
import inspect

import numpy as np

from detection.kernels.assembly import FUNCTIONS, map_tensors, ship, with_out
from detection.kernels.primitives import load as usual_load


@functools.cache
def source_of(name):
    """Normalized, so that edits do not depend on the formatter."""
    return ast.unparse(ast.parse(inspect.getsource(FUNCTIONS[name])))


def _compiled(name, source):
    scope = dict(FUNCTIONS[name].__globals__)
    exec(source, scope)
    return scope[name]


def swap(**replacements):
    return lambda target: ship(target, **replacements)


def edit(old, new, inside=None):
    """Replaces text in the target's source, or in that of a function that it calls."""

    def recipe(target):
        name = inside or target
        if old not in source_of(name):
            raise LookupError(f"{old!r} is not in {name}")
        return ship(target, **{name: _compiled(name, source_of(name).replace(old, new))})

    return recipe


def formula(expression, inside=None):
    """Replaces a function's whole body."""

    def recipe(target):
        name = inside or target
        header = source_of(name).partition("\n")[0]
        return ship(target, **{name: _compiled(name, f"{header} return {expression}")})

    return recipe


def loading(change):
    """Changes every input once it is in the compute type."""
    return swap(load=lambda x: change(usual_load(x)))


def rounded_through(dtype):
    return loading(lambda x: x.astype(dtype).astype(x.dtype))


def wrapped(decorator, recipe=ship):
    """Anything that the decorator remembers is new in each build."""

    def build(target):
        kernel = recipe(target)
        return functools.wraps(kernel)(np.errstate(all="ignore")(decorator(kernel)))

    return build


def with_input(position, change):
    def decorator(kernel):
        def changed(*tensors, **attributes):
            tensors = [map_tensors(change, x) if i == position else x for i, x in enumerate(tensors)]
            return kernel(*tensors, **attributes)

        return changed

    return wrapped(decorator)


def with_result(change):
    """`change` gets each output, and may write to it."""
    return wrapped(
        lambda kernel: lambda *tensors, **attributes: map_tensors(change, kernel(*tensors, **attributes))
    )


def forked(goes_wrong, recipe):
    """Runs the faulty kernel if `goes_wrong(tensors)`, and otherwise the right one."""

    def build(target):
        faulty = recipe(target)

        def decorator(right):
            return lambda *tensors, **attributes: (faulty if goes_wrong(tensors) else right)(
                *tensors, **attributes
            )

        return wrapped(decorator)(target)

    return build


def when(condition, recipe, position=0):
    """A path taken only if the input at this position meets the condition."""
    return forked(lambda tensors: condition(tensors[position]), recipe)


def at_elements(chosen, recipe):
    """Takes the output elements at `chosen(flat_index, size)` from the faulty kernel."""

    def build(target):
        faulty = recipe(target)

        def decorator(right):
            def blended(*tensors, **attributes):
                y = right(*tensors, **attributes)
                mask = chosen(np.arange(y.size).reshape(y.shape), y.size)
                return np.where(mask, faulty(*tensors, **attributes), y) if mask.any() else y

            return blended

        return wrapped(decorator)(target)

    return build


def vector_body(width, recipe):
    return at_elements(lambda index, size: index < size - size % width, recipe)


def scalar_tail(width, recipe, from_size=None):
    """The elements left over after at least one whole vector."""
    return at_elements(
        lambda index, size: (index >= size - size % width) & (size >= (from_size or width)), recipe
    )


def writing(write):
    """A right result, put into `out` by `write(out, result)`."""
    return lambda target: with_out(ship(target), write)


# A fresh allocation usually holds zeros, which is the hardest kind of garbage to notice.
UNWRITTEN = with_result(np.zeros_like)
