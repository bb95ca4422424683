"""A PyTorch custom operator with a backward of its own. The gradient check calls it through autograd."""

import torch

FRAMEWORK = "torch"


def _widened(*tensors):
    return [tensor.to(torch.promote_types(tensor.dtype, torch.float32)) for tensor in tensors]


@torch.library.custom_op("example::silu_and_mul", mutates_args=())
def _operator(gate: torch.Tensor, up: torch.Tensor) -> torch.Tensor:
    g, u = _widened(gate, up)
    return (g * torch.sigmoid(g) * u).to(gate.dtype)


def _save(ctx, inputs, output):
    ctx.save_for_backward(*inputs)


def _backward(ctx, dy):
    d, g, u = _widened(dy, *ctx.saved_tensors)
    s = torch.sigmoid(g)
    return (d * u * s * (1 + g * torch.sigmoid(-g))).to(dy.dtype), (d * g * s).to(dy.dtype)


_operator.register_autograd(_backward, setup_context=_save)


def silu_and_mul(gate, up):
    return torch.ops.example.silu_and_mul(gate, up)
