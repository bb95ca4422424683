"""References as kernel authors have them. They know nothing of opconform."""

import torch
import torch.nn.functional as F
from rotation import rotate_half


def llama_rms_norm(x, weight, eps):
    input_dtype = x.dtype
    x = x.to(torch.float32)
    variance = x.pow(2).mean(-1, keepdim=True)
    x = x * torch.rsqrt(variance + eps)
    return weight * x.to(input_dtype)


def llama_rope(x, base):
    dim = x.shape[-1]
    inv_freq = 1.0 / (base ** (torch.arange(0, dim, 2, dtype=torch.int64).float() / dim))
    freqs = torch.outer(torch.arange(x.shape[-2]).float(), inv_freq)
    emb = torch.cat((freqs, freqs), dim=-1)
    return (x * emb.cos().to(x.dtype)) + (rotate_half(x) * emb.sin().to(x.dtype))


def eager_attention(q, k, v):
    scores = torch.matmul(q, k.transpose(1, 2)) * q.shape[-1] ** -0.5
    scores = scores + torch.full(scores.shape[1:], torch.finfo(q.dtype).min, dtype=q.dtype).triu(1)
    return torch.matmul(F.softmax(scores, dim=-1, dtype=torch.float32).to(q.dtype), v)


@torch.no_grad()
def rmsprop(p, g, square, alpha):
    square.mul_(alpha).addcmul_(g, g, value=1 - alpha)
    p.addcdiv_(g, square.sqrt().add_(1e-8), value=-0.01)
    return p, square


def bessel_gate(x):
    return (x.float() * torch.special.i0e(x.float())).to(x.dtype)
