"""Losses."""

from torch.nn import functional

from opconform_backends._adapters import Function
from opconform_backends.torch import operator


def _by_its_own_names(function: Function) -> Function:
    return lambda *tensors, **attributes: function(*tensors, **attributes)


_NAMES = ("mse_loss", "l1_loss", "smooth_l1_loss", "huber_loss", "kl_div", "nll_loss", "cross_entropy")

operator.update({name: _by_its_own_names(getattr(functional, name)) for name in _NAMES})
operator.update(
    binary_cross_entropy=_by_its_own_names(functional.binary_cross_entropy),
    binary_cross_entropy_with_logits=lambda x, target, weight, pos_weight, reduction: (
        functional.binary_cross_entropy_with_logits(
            x, target, weight, reduction=reduction, pos_weight=pos_weight
        )
    ),
    cosine_similarity=lambda x1, x2, axis, eps: functional.cosine_similarity(x1, x2, axis, eps),
)
