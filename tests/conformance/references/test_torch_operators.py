"""Each PyTorch formula is traced: PyTorch's own result and gradient conform, within narrow allowances."""

import re

import numpy as np
import pytest
import torch

from opconform.spec.torch_reference import to_numpy, to_torch
from oracle_support import array, assert_allowed, eps, expect_all, expect_gradients, f16, f32, f64, normal

SHAPES = {
    "x": (3, 4),
    "z": (3, 4),
    "w": (4, 2),
    "v": (4,),
    "t": (2, 3, 4),
    "m": (1, 2, 4, 6),
    "k": (2, 2, 3, 3),
}
INDICES = {"i": np.array([2, 0, 2]), "j": np.array([[0, 3], [2, 1], [1, 0]])}

# A line break or a bar ends a formula.
FORMULAS = """
h = x.float(); v * (h * torch.rsqrt(h.pow(2).mean(-1, keepdim=True) + 1e-6)).to(x.dtype)
a, b = x.chunk(2, -1); F.silu(a) * b | a, b = x.split(2, 1); torch.cat((-b, a), dim=-1)
F.softmax((x @ z.T).masked_fill(torch.ones(3, 3).bool().triu(1), -inf), -1, dtype=torch.float32).to(x.dtype)
(x + torch.full((3, 4), torch.finfo(x.dtype).min, dtype=x.dtype).triu(1)).softmax(-1)
t[:, :, None].expand(2, 3, 2, 4).reshape(2, 6, 4).transpose(1, 2).contiguous().view(2, -1)
torch.einsum("bij,kj->bik", t, x) | F.linear(t, x, v[:3]) | torch.baddbmm(v[:3], t, t.mT, beta=0.5, alpha=2)
x @ v | v @ v | torch.outer(v, v) | torch.tensordot(t, x) | x.T.trace() | torch.cross(x[:, :3], z[:, 1:], 1)
F.scaled_dot_product_attention(m, m * 0.5, m.flip(2), is_causal=True)
F.scaled_dot_product_attention(m, m[:, :1], m[:, 1:], v[None] > 0, scale=0.3, enable_gqa=True)
torch.view_as_real(torch.view_as_complex(x.float().reshape(3, 2, 2)).conj() * 1j).flatten(1).type_as(x)
torch.polar(x.float().abs(), z.float()).real.to(x.dtype)
y = x.clone(); y.mul_(0.9).add_(z, alpha=0.1); y.addcdiv_(x, z.square().add_(1).sqrt(), value=-0.5); y
y = x * 2; y[:, ::2] *= z[:, 1::2]; y.T[1] = v[:3]; y | y = x * 2; row = y[0]; y.sub_(z); row
y = torch.empty_like(x); y[..., 0::2] = x[..., 1::2]; y[..., 1::2] = -x[..., 0::2]; y
y = x.new_zeros(4, 4); y.diagonal().copy_(v); y[0].fill_(2); y | y = x.T * 2; y[1:].zero_(); y.reshape(-1)
y = x.clone(); y[y < 0] = 0; y | y = x.clone(); y[z > 0] = z[z > 0]; y | x.lerp(z, 0.1)
x.clone().clamp_(max=0.5)
x[i] | x[i, i] | x[:, j] | x.gather(1, j) | x.index_select(0, i) | F.embedding(j, w, padding_idx=2)
x.scatter(1, j, z[:, :2]) | x.scatter(1, j, 2.0) | x.scatter_add(1, j, z[:, :2])
x.index_add(0, i, z, alpha=2)
x.scatter_reduce(1, j // 2, z[:, :2], "amax", include_self=False)
x.scatter_reduce(1, j // 2, z[:, 2:], "mean")
x.index_put((i,), z, accumulate=True) | x.index_fill(0, i, 1.5) | x.repeat_interleave(2, 0) | x.repeat(2, 1)
x.repeat_interleave(i, 0) | torch.stack([x, z], -1).unbind(0) | x.roll(1, 1).tril() | x.unfold(1, 2, 1)
v.diag()
F.pad(x, (1, -1, 2, 0), value=0.5) | F.pad(t, (2, 1), "reflect") | F.pad(t, (1, 1), "circular")
x + (x.round() - x).detach() | x * x.data | x * F.one_hot(i, 4) | torch.where(x > z, x, 0.5)
x * (x > 0).sum()
x.max(1)[0] - x.amin(0).min() | x.topk(2)[0] | z.gather(1, x.topk(2).indices) | x.sort(0, True)[0]
x.median(1)[0]
x.sum((0, 1)) | x.var(1) | torch.std_mean(x, 0, correction=0) | x.prod(1) | x.cumsum(1) | x.cumprod(0)
x.logsumexp(1) | x.logcumsumexp(1) | x.norm(dim=1) | x.norm(1) | F.normalize(x) | x.cummax(1)[0]
x.exp().log1p() | x.sin() * x.cos().atan() | x.sigmoid().logit() | x.erf() / (1 + x.abs()) | 2**x
1 - x.tanh() ** 3
torch.div(x, 0.3, rounding_mode="floor") | x * torch.div(i[0], -3, rounding_mode="trunc")
x.nan_to_num() % 0.7
F.gelu(x) | F.gelu(x, approximate="tanh") | F.relu(x) | F.elu(x) | F.selu(x) | F.leaky_relu(x) | F.mish(x)
F.softplus(x, 2) | F.logsigmoid(x) | F.hardswish(x) | F.hardsigmoid(x.float()).to(x.dtype) | F.relu6(x)
F.glu(x) | F.softshrink(x)
F.prelu(x, v) | F.threshold(x, 0.1, 2) | F.log_softmax(x, 0) | F.dropout(x, training=False)
F.layer_norm(t, (4,), v, v) | F.layer_norm(t, (3, 4)) | F.rms_norm(x, (4,), v) | F.group_norm(m, 2)
F.instance_norm(m)
F.batch_norm(x, v.detach(), v.detach().abs(), v) | F.cosine_similarity(x, z) | F.pairwise_distance(x, z)
F.conv2d(m, k, v[:2], padding=1) | F.conv1d(t, x[:, None], groups=3, padding=3)
F.conv_transpose2d(m, k, stride=2)
F.max_pool2d(m, 2) | F.avg_pool2d(m, 3, 1, 1) | F.adaptive_avg_pool2d(m, (3, 4)) | F.max_pool1d(t, 2)
F.interpolate(m, scale_factor=2) | F.interpolate(m, (5, 7), mode="bilinear") | F.pixel_unshuffle(m, 2)
F.interpolate(m, scale_factor=1.3, mode="bilinear") | F.fold(F.unfold(m, 2), (4, 6), 2)
F.grid_sample(m, x.view(1, 2, 3, 2) / 2, align_corners=False)
F.cross_entropy(x, i) | F.cross_entropy(x, i, label_smoothing=0.1, ignore_index=0)
F.cross_entropy(x, z.softmax(1))
F.mse_loss(x, z) | F.l1_loss(x, z) | F.huber_loss(x, z) | F.smooth_l1_loss(x, z, reduction="none")
F.binary_cross_entropy_with_logits(x, z.sigmoid().detach()) | F.kl_div(x, z.softmax(1), reduction="batchmean")
x * x.new_tensor([0.5, 1, 2, 3]) * torch.linspace(0, 1, 4, dtype=x.dtype) + torch.eye(3, 4, dtype=x.dtype)
x * (1 / 10000 ** (torch.arange(0, 8, 2).float() / 8)).cos().to(x.dtype) | x[: i.max().item()] * i.tolist()[0]
torch.fft.irfft(torch.fft.rfft(x.float())[:, :2], 4).to(x.dtype)
torch.fft.fft(x.float(), norm="ortho").abs().to(x.dtype)
y = x * 2; y.data.clamp_(-1, 1); y * z
torch.linalg.solve(x[:, :3].float() + 4 * torch.eye(3), v[:3].float()).to(x.dtype)
rows, _ = torch.where(F.one_hot(x.topk(2)[1], 4)[..., 1]); torch.zeros_like(x).index_add(0, rows, x[rows])
s = x.abs().amax().clamp(min=1e-4) / 448; (x / s).detach().float().to(torch.float8_e4m3fn).to(x.dtype) * s
s = x.abs().amax(1, True).detach() / 127; (x / s).round().clamp(-128, 127).to(torch.int8) * s + x
torch.nn.LayerNorm(4, dtype=x.dtype)(x) | torch.nn.SiLU()(x) | x * x.sign() | x * x[0, 0].softmax(0)
x[:0].sum(0) + v
(x * 2).add_(z).relu_() | x[torch.unique(i)]
torch.linalg.svdvals(x.float()).to(x.dtype) | torch.linalg.eigvalsh((x @ x.T).float()).to(x.dtype)
x * torch.searchsorted(v.sort()[0], z) | x * torch.bucketize(z, v.sort()[0], right=True)
torch.cdist(x.float(), z.float()).to(x.dtype)
x * ((i[:, None] >> 1) & 1) * (~(z > 0) ^ (z > 1)) + torch.arange(4).eq(i[:, None]).to(x.dtype)
"""
ALL = re.split(r"\n| \| ", FORMULAS.strip())


def _run(formula, tensors):
    *steps, last = formula.split("; ")
    scope = {"torch": torch, "F": torch.nn.functional, "inf": np.inf, **tensors}
    exec("\n".join(steps), scope)
    return eval(last, scope)


@pytest.mark.parametrize("formula", ALL)
@pytest.mark.parametrize("dtype", [f16, f32, f64])
def test_pytorch_conforms_to_its_own_trace(formula, dtype):
    names = set(re.findall(r"(?<![.\w])\w\b", re.sub(r'".*?"', "", formula)))
    floats = {name: normal(shape, dtype, seed) for seed, (name, shape) in enumerate(SHAPES.items())}
    inputs = {name: values for name, values in (floats | INDICES).items() if name in names}
    tensors = {name: to_torch(values).requires_grad_(name in floats) for name, values in inputs.items()}
    result = _run(formula, tensors)
    outputs = result if isinstance(result, tuple) else (result,)
    spec = {"reference": {"torch": formula}}
    unit = max(eps(dtype), eps(f32) * ("float" in formula))

    def assert_narrowly_allowed(expected, actual):
        assert (expected.value.shape, expected.dtype) == (actual.shape, actual.dtype)
        assert_allowed(expected, actual)
        assert np.median(expected.allowance / (1 + np.abs(expected.value))) < unit * (
            10000 if "linalg" in formula else 300
        )

    for expected, y in zip(expect_all(formula, spec=spec, **inputs), outputs, strict=True):
        assert_narrowly_allowed(expected, to_numpy(y))
    dy = tuple(array(normal(y.shape, seed=9), dtype) for y in outputs)
    leaves = [x for x in tensors.values() if x.requires_grad]
    gradients = torch.autograd.grad(outputs, leaves, list(map(to_torch, dy)), materialize_grads=True)
    truths = expect_gradients(formula, dy if isinstance(result, tuple) else dy[0], spec=spec, **inputs)
    for expected, gradient in zip(truths.values(), gradients, strict=True):
        assert_narrowly_allowed(expected, to_numpy(gradient))
