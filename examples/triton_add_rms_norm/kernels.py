"""A fused add and rms_norm in Triton: one program for each row. Its limits are in kernels.profile.yaml."""

import os

import torch
import triton
import triton.language as tl

FRAMEWORK = "torch" if os.environ.get("TRITON_INTERPRET") == "1" else "torch:device=cuda"


@triton.jit
def _fused(y, total, x, residual, weight, width, eps, BLOCK: tl.constexpr):
    columns = tl.arange(0, BLOCK)
    inside = columns < width
    row = tl.program_id(0).to(tl.int64) * width + columns
    summed = tl.load(x + row, inside, 0.0).to(tl.float32) + tl.load(residual + row, inside, 0.0).to(
        tl.float32
    )
    scale = tl.rsqrt(tl.sum(summed * summed) / width + eps)
    tl.store(total + row, summed, inside)
    tl.store(y + row, summed * scale * tl.load(weight + columns, inside, 0.0).to(tl.float32), inside)


def add_rms_norm(x, residual, weight, eps=1e-6):
    rows, width = x.shape
    y, total = torch.empty_like(x), torch.empty_like(x)
    _fused[(rows,)](y, total, x, residual, weight, width, eps, BLOCK=triton.next_power_of_2(width))
    return y, total
