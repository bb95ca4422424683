"""Activations. Some have constants where the specs have attributes."""

from jax import nn

from opconform_backends._adapters import decline_if
from opconform_backends.jax import operator
from opconform_backends.jax._calls import Tensor
from opconform_backends.jax.elementwise import of_tensors

_NAMES = "relu relu6 selu sigmoid log_sigmoid swish hard_swish hard_tanh mish softplus".split()  # noqa: SIM905


@operator
def hard_sigmoid(x: Tensor, alpha: float, beta: float) -> Tensor:
    decline_if((alpha, beta) != (1 / 6, 0.5), "a line other than x/6 + 1/2")
    return nn.hard_sigmoid(x)


operator.update({name: of_tensors(getattr(nn, name)) for name in _NAMES})
operator.update(
    softsign=of_tensors(nn.soft_sign),
    prelu=of_tensors(nn.leaky_relu),
    leaky_relu=lambda x, alpha: nn.leaky_relu(x, alpha),
    elu=lambda x, alpha: nn.elu(x, alpha),
    celu=lambda x, alpha: nn.celu(x, alpha),
    gelu=lambda x, approximate: nn.gelu(x, approximate == "tanh"),
    glu=lambda x, axis: nn.glu(x, axis),
    softmax=lambda x, axis: nn.softmax(x, axis),
    log_softmax=lambda x, axis: nn.log_softmax(x, axis),
)
