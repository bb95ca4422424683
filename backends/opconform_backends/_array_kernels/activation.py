"""Activations and their gradients."""

from types import ModuleType

from opconform_backends._array_kernels.family import Family, Tensor
from opconform_backends._array_kernels.floats import clamp, finite

family = Family()

SELU_ALPHA = 1.6732632423543772
SELU_SCALE = 1.0507009873554805


@family.elementwise
def relu(xp: ModuleType, x: Tensor) -> Tensor:
    return xp.maximum(x, 0)


@family.elementwise_gradient
def relu_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return xp.where(x <= 0, 0, dy)


@family.elementwise
def thresholded_relu(xp: ModuleType, x: Tensor, *, alpha: float = 1.0) -> Tensor:
    return xp.where(x > alpha, x, 0)


@family.elementwise_gradient
def thresholded_relu_grad(xp: ModuleType, dy: Tensor, x: Tensor, *, alpha: float = 1.0) -> Tensor:
    return xp.where(x > alpha, dy, 0)


@family.elementwise
def selu(xp: ModuleType, x: Tensor, *, alpha: float = SELU_ALPHA, scale: float = SELU_SCALE) -> Tensor:
    return xp.where(x > 0, scale * x, scale * alpha * xp.expm1(x))


@family.elementwise_gradient
def selu_grad(
    xp: ModuleType, dy: Tensor, x: Tensor, *, alpha: float = SELU_ALPHA, scale: float = SELU_SCALE
) -> Tensor:
    return dy * xp.where(x > 0, scale, scale * alpha * xp.exp(x))


def _sigmoid_and_complement(xp: ModuleType, x: Tensor) -> tuple[Tensor, Tensor]:
    """σ(x) and 1 − σ(x), each accurate in both tails."""
    decay = xp.exp(-xp.abs(x))
    total = 1 + decay
    small, large = decay / total, 1 / total
    negative = x < 0
    return xp.where(negative, small, large), xp.where(negative, large, small)


@family.elementwise
def sigmoid(xp: ModuleType, x: Tensor) -> Tensor:
    return _sigmoid_and_complement(xp, x)[0]


@family.elementwise_gradient
def sigmoid_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    gate, complement = _sigmoid_and_complement(xp, x)
    return dy * (gate * complement)


@family.elementwise
def hard_sigmoid(xp: ModuleType, x: Tensor, *, alpha: float = 0.2, beta: float = 0.5) -> Tensor:
    return clamp(xp, alpha * x + beta, 0, 1)


@family.elementwise_gradient
def hard_sigmoid_grad(
    xp: ModuleType, dy: Tensor, x: Tensor, *, alpha: float = 0.2, beta: float = 0.5
) -> Tensor:
    y = hard_sigmoid(xp, x, alpha=alpha, beta=beta)
    return xp.where((y > 0) & (y < 1), alpha * dy, 0)


@family.elementwise
def swish(xp: ModuleType, x: Tensor) -> Tensor:
    return xp.where(x < 0, finite(xp, x), x) * sigmoid(xp, x)


@family.elementwise
def swish_backward(xp: ModuleType, x: Tensor, y: Tensor, dy: Tensor) -> Tensor:
    # y + (1 − y)·σ, rearranged: as written it cancels to 0 for large y, where the slope is 1.
    gate, complement = _sigmoid_and_complement(xp, x)
    return dy * (gate + finite(xp, y) * complement)


@family.elementwise_gradient
def swish_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return swish_backward(xp, x, swish(xp, x), dy)


@family.elementwise
def softsign(xp: ModuleType, x: Tensor) -> Tensor:
    x = finite(xp, x)
    return x / (1 + xp.abs(x))


@family.elementwise_gradient
def softsign_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    denominator = 1 + xp.abs(x)
    return dy / denominator / denominator
