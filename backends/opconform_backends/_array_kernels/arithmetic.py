"""The elementwise arithmetic that the libraries lack: two operators, and the gradients."""

from math import inf
from types import ModuleType

from opconform.dtypes import Array, float_limits
from opconform_backends._array_kernels.family import Family, Inferred, Tensor
from opconform_backends._array_kernels.floats import product
from opconform_backends._array_kernels.shapes import broadcast_shape, require_shape, sum_to_shape

family = Family()


@family.elementwise
def rsqrt(xp: ModuleType, x: Tensor) -> Tensor:
    return 1 / xp.sqrt(x)


@family.elementwise_gradient
def rsqrt_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return product(xp, [dy], over=[x, xp.sqrt(x)], scale=-0.5)


@family.elementwise
def cube(xp: ModuleType, x: Tensor) -> Tensor:
    return x * x * x


@family.elementwise_gradient
def cube_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return product(xp, [dy, x, x], scale=3)


@family.elementwise_gradient
def cbrt_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return dy / (3 * xp.square(xp.cbrt(x)))


@family.kernel
def abs_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> tuple[Tensor]:
    return (xp.asarray(xp.where(x == 0, 0, dy * xp.sign(x)), x.dtype),)


@family.elementwise_gradient
def exp_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return dy * xp.exp(x)


@family.elementwise_gradient
def log_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return dy / x


@family.elementwise_gradient
def log1p_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return dy / (1 + x)


@family.elementwise_gradient
def sqrt_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return dy / (2 * xp.sqrt(x))


@family.elementwise_gradient
def square_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return product(xp, [dy, x], scale=2)


@family.elementwise_gradient
def reciprocal_grad(xp: ModuleType, dy: Tensor, x: Tensor) -> Tensor:
    return product(xp, [dy], over=[x, x], scale=-1)


@family.elementwise_gradient
def add_grad(xp: ModuleType, dy: Tensor, x1: Tensor, x2: Tensor) -> tuple[Tensor, Tensor]:
    return dy.copy(), dy.copy()


@family.elementwise_gradient
def subtract_grad(xp: ModuleType, dy: Tensor, x1: Tensor, x2: Tensor) -> tuple[Tensor, Tensor]:
    return dy.copy(), -dy


@family.elementwise_gradient
def multiply_grad(xp: ModuleType, dy: Tensor, x1: Tensor, x2: Tensor) -> tuple[Tensor, Tensor]:
    return dy * x2, dy * x1


@family.elementwise_gradient
def divide_grad(xp: ModuleType, dy: Tensor, x1: Tensor, x2: Tensor) -> tuple[Tensor, Tensor]:
    return dy / x2, product(xp, [dy, x1], over=[x2, x2], scale=-1)


@family.elementwise_gradient
def pow_grad(xp: ModuleType, dy: Tensor, base: Tensor, exponent: Tensor) -> tuple[Tensor, Tensor]:
    power = xp.pow(base, exponent)
    # xʸ/x is better than xʸ⁻¹, which magnifies the rounding of y − 1, but it needs all the digits of xʸ.
    is_normal = xp.isfinite(power) & (xp.abs(power) >= float_limits(power.dtype).smallest_normal)
    numerator = xp.where(is_normal, power, xp.pow(base, exponent - 1))
    by_base = product(xp, [dy, exponent, numerator], over=[xp.where(is_normal, base, 1)])
    by_exponent = product(xp, [dy, power, xp.log(base)])
    # Where the power is constant, the formulas give 0·∞. 0⁰ counts as constant in both.
    ignores_exponent = ((base == 0) & (exponent >= 0)) | ((base == inf) & (exponent < 0))
    return xp.where(exponent == 0, 0, by_base), xp.where(ignores_exponent, 0, by_exponent)


@family.formula
def divide_backward(xp: ModuleType, b: Tensor, c: Tensor, dc: Tensor) -> tuple[Tensor, Tensor]:
    divide_backward_infer(b, c, dc)
    return dc / b, sum_to_shape(product(xp, [dc, c], over=[b], scale=-1), b.shape)


@family.inference
def divide_backward_infer(b: Array, c: Array, dc: Array) -> tuple[Inferred, Inferred]:
    require_shape("dc", dc, c.shape)
    if broadcast_shape(b, c) != c.shape:
        raise ValueError(f"b's shape {b.shape} does not broadcast to c's, {c.shape}")
    return (c.shape, c.dtype), (b.shape, b.dtype)
