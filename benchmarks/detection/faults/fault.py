"""What a fault is."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field

from detection.calls import Call
from detection.kernels.assembly import ship, tensors_in, with_out


class KernelError(RuntimeError):
    """A faulty kernel's refusal of a valid call."""


@dataclass(frozen=True)
class Fault:
    """`target` is the function at fault, `op` or `op_grad`; `witness` is calls of it that show the fault."""

    name: str
    kind: str
    target: str
    dtype: str
    recipe: Callable = field(repr=False, compare=False)
    witness: tuple[Call, ...] = field(repr=False, compare=False)

    @property
    def op(self):
        return self.target.removesuffix("_grad")

    def build(self) -> dict[str, Callable]:
        """Fresh functions. They are right in other dtypes, so that a fault is never caught by accident."""
        faulty, right = self.recipe(self.target), with_out(ship(self.target))

        @functools.wraps(faulty)
        def kernel(*tensors, **attributes):
            in_dtype = any(x.dtype == self.dtype for x in tensors_in(tensors))
            return (faulty if in_dtype else right)(*tensors, **attributes)

        return {self.op: ship(self.op), self.target: kernel}


def of_kind(kind):
    def fault(target, dtype, label, recipe, *witness):
        return Fault(f"{target}-{label}", kind, target, dtype, recipe, witness)

    return fault
