"""Honest kernels for the newcomers' specs, in PyTorch for its autograd. `faulty=yes` plants faults."""

from functools import partial, wraps
from types import SimpleNamespace

import torch
from torch.nn import functional as F

FRAMEWORK = "torch"
KERNELS = {}


def configure(faulty="no"):
    kernels = {name: partial(kernel, faulty == "yes") for name, kernel in KERNELS.items()}
    return SimpleNamespace(FRAMEWORK=FRAMEWORK, **kernels)


def kernel(function):
    KERNELS[function.__name__] = function
    return function


def in_float32(function):
    """As a fused kernel does: it loads, computes in float32, and stores."""

    @wraps(function)
    def fused(bad, *tensors, **attributes):
        y = function(bad, *(x.float() if x.is_floating_point() else x for x in tensors), **attributes)
        return (
            tuple(part.to(tensors[0].dtype) for part in y) if isinstance(y, tuple) else y.to(tensors[0].dtype)
        )

    return kernel(fused)


@kernel
def adamw(bad, p, g, m, v, step, lr, decay):
    m.lerp_(g, 0.1)
    v.mul_(0.999).addcmul_(g, g, value=0.001)
    scale = (v / (1 - 0.999**step) + 1e-8).sqrt() if bad else v.sqrt() / (1 - 0.999**step) ** 0.5 + 1e-8
    p.mul_(1 - lr * decay).addcdiv_(m, scale, value=-lr / (1 - 0.9**step))
    return p, m, v


@in_float32
def add_rms_norm(bad, x, residual, weight, eps):
    h = x + residual
    return (
        h / (h.square().mean(-1, True).sqrt() + eps) * weight
        if bad
        else F.rms_norm(h, h.shape[-1:], weight, eps)
    ), h


def _distance(n):
    return torch.arange(n)[:, None] - torch.arange(n)


@in_float32
def alibi_attention(bad, q, k, v, slopes):
    distance = _distance(q.shape[1])
    penalty = -(slopes.flip(0) if bad else slopes)[:, None, None] * distance
    return F.scaled_dot_product_attention(q, k, v, penalty.masked_fill(distance < 0, -torch.inf))


@in_float32
def bilinear_zoom(bad, image):
    size = [2 * n - 1 for n in image.shape]
    return F.interpolate(image[None, None], size, mode="bilinear", align_corners=not bad)[0, 0]


@in_float32
def block_int8_matmul(bad, x, w, scales):
    return x @ ((w.clamp(min=-127) if bad else w) * scales.repeat_interleave(4, 0))


@in_float32
def box_filter(bad, x, size):
    return x.unfold(0, size, 1).sum(-1) / (min(size, 16) if bad else size)


@in_float32
def box_iou(bad, a, b):
    a = a[:, None]
    sides = torch.minimum(a[..., :2] + a[..., 2:], b[:, :2] + b[:, 2:]) - torch.maximum(a[..., :2], b[:, :2])
    overlap = sides.prod(-1).clamp(min=0) if bad else sides.clamp(min=0).prod(-1)
    return overlap / (a[..., 2] * a[..., 3] + b[:, 2] * b[:, 3] - overlap)


@in_float32
def dice_loss(bad, probs, labels):
    one_hot = F.one_hot(labels, probs.shape[1])
    return 1 - (2 * (probs * one_hot).sum(0) + 1) / (((probs**2 if bad else probs) + one_hot).sum(0) + 1)


@in_float32
def focal_loss(bad, logits, targets, gamma, alpha):
    entropy = -F.logsigmoid(torch.where(targets, logits, -logits))
    weight = torch.where(targets, alpha, 1 - alpha)
    return (weight * (1 - torch.exp(-entropy)) ** (2 if bad else gamma) * entropy).mean()


@kernel
def fp8_matmul(bad, x, w, scale):
    top = 240 if bad else 448
    return (x.detach() / scale).clamp(-top, top).to(torch.float8_e4m3fn).float() @ (w.T * scale)


@in_float32
def gaussian_blur(bad, image, sigma):
    taps = torch.softmax(-torch.arange(-2.0, 3).square() / (2 * sigma**2), 0)
    padded = F.pad(image[None, None], (2, 2, 2, 2), "replicate" if bad else "reflect")
    return F.conv2d(padded, torch.outer(taps, taps)[None, None])[0, 0]


@in_float32
def geglu(bad, x):
    half = x.shape[-1] // 2
    gate = x[..., :half]
    return (gate * torch.sigmoid(1.702 * gate) if bad else F.gelu(gate)) * x[..., half:]


@kernel
def kv_cache_update(bad, cache, new, positions):
    cache[torch.arange(len(new)), positions % 8 if bad else positions] = new
    return cache


@kernel
def lion(bad, p, g, m, lr):
    update = m.lerp(g, 0.1)
    p.sub_(torch.where(update < 0, -1.0, 1.0) if bad else update.sign(), alpha=lr)
    return p, m.lerp_(g, 0.01)


@kernel
def median_filter(bad, image):
    shifted = torch.stack([image.roll((i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)])
    return shifted.unflatten(0, (3, 3)).median(0)[0].median(0)[0] if bad else shifted.median(0)[0]


@in_float32
def rgb_to_ycbcr(bad, rgb):
    r, g, b = torch.where(
        rgb <= (0.0031308 if bad else 0.04045), rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4
    ).unbind(-1)
    rows = [0.299 * r + 0.587 * g + 0.114 * b, 0.5 - 0.168736 * r - 0.331264 * g + 0.5 * b]
    return torch.stack([*rows, 0.5 + 0.5 * r - 0.418688 * g - 0.081312 * b], -1)


@in_float32
def rope_interleaved(bad, x, base):
    half = x.shape[-1] // 2
    angles = torch.arange(len(x))[:, None, None] * base ** (-torch.arange(half) / half)
    angles = angles.bfloat16().float() if bad else angles
    even, odd, cos, sin = x[..., 0::2], x[..., 1::2], angles.cos(), angles.sin()
    return torch.stack([even * cos - odd * sin, odd * cos + even * sin], -1).flatten(-2)


@in_float32
def selective_scan(bad, u, delta, A, B, C):
    dt, state, ys = F.softplus(delta)[..., None], 0, []
    for t in range(len(u)):
        state = torch.exp2(dt[t] * (A * 1.4426950408889634)) * (0 if bad and t == 8 else state)
        state = state + dt[t] * B[t] * u[t, :, None]
        ys.append((state * C[t]).sum(-1))
    return torch.stack(ys)


@in_float32
def smoothed_cross_entropy(bad, logits, labels, weights, smoothing):
    losses = F.cross_entropy(logits, labels, reduction="none", label_smoothing=smoothing)
    return losses @ weights / (len(weights) if bad else weights.sum())


@in_float32
def sobel(bad, image):
    padded = F.pad(image[None], (1, 1, 1, 1), "constant" if bad else "replicate")[0]
    across, down = padded[:, 2:] - padded[:, :-2], padded[2:] - padded[:-2]
    return torch.stack(
        [across[:-2] + 2 * across[1:-1] + across[2:], down[:, :-2] + 2 * down[:, 1:-1] + down[:, 2:]], -1
    )


@in_float32
def topk_routing(bad, logits, k):
    top, chosen = (part[:, :k] for part in logits.sort(dim=-1, descending=True, stable=True))
    gates = logits.softmax(-1).gather(-1, chosen) if bad else top.softmax(-1)
    return torch.zeros_like(logits).scatter(-1, chosen, gates)


@in_float32
def triplet_loss(bad, anchor, positive, negative, margin):
    losses = (anchor - positive).norm(dim=-1) - (anchor - negative).norm(dim=-1) + margin
    return losses.mean().relu() if bad else losses.relu().mean()


@in_float32
def window_attention(bad, q, k, v, window):
    distance = _distance(q.shape[1])
    return F.scaled_dot_product_attention(q, k, v, (distance >= 0) & (distance < window + bad))
