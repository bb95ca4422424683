"""Softmax and the operators built on it."""

import math

import numpy as np

from detection.kernels.axes import as_rows, from_rows, per_row, restore_axes, total
from detection.kernels.primitives import accumulate, dot, exponential, quotient, shift_and_mass, stage


def _softmax_rows(rows):
    shift, mass = shift_and_mass(rows)
    # A row that is all −inf gives zeros, so that it cannot spoil the gradients of other rows.
    return quotient(stage(exponential(rows - shift[..., None])), np.where(mass == 0, 1, mass)[..., None])


def softmax(x, axis=-1):
    return from_rows(_softmax_rows(as_rows(x, axis)), x, axis)


def softmax_grad(dy, x, axis=-1):
    y = softmax(x, axis)
    return (y * (dy - total(dy * y, axis, keepdims=True)),)


def log_softmax(x, axis=-1):
    rows = as_rows(x, axis)
    shift, mass = shift_and_mass(rows)
    return from_rows(rows - shift[..., None] - np.log(mass)[..., None], x, axis)


def log_softmax_grad(dy, x, axis=-1):
    return (dy - softmax(x, axis) * total(dy, axis, keepdims=True),)


def logsumexp(x, axis=None, keepdims=False):
    shift, mass = shift_and_mass(as_rows(x, axis))
    return restore_axes(shift + np.log(mass), x, axis, keepdims)


def logsumexp_grad(dy, x, axis=None, keepdims=False):
    rows = as_rows(x, axis)
    return (from_rows(per_row(dy, rows) * _softmax_rows(rows), x, axis),)


def _divisor(counted, reduction):
    return int(counted.sum()) if reduction == "mean" else 1


def cross_entropy(logits, target, reduction="mean", ignore_index=-100):
    counted = target != ignore_index
    losses = np.zeros(len(target), logits.dtype)
    losses[counted] = -log_softmax(logits)[counted, target[counted]]
    return losses if reduction == "none" else quotient(accumulate(losses), _divisor(counted, reduction))


def cross_entropy_grad(dy, logits, target, reduction="mean", ignore_index=-100):
    counted = target != ignore_index
    slopes = softmax(logits) - (np.arange(logits.shape[1]) == target[:, None])
    return np.where(counted[:, None], slopes * quotient(dy, _divisor(counted, reduction))[..., None], 0), None


def _group_size(q, kv):
    return q.shape[1] // max(kv.shape[1], 1)


def _per_query_head(kv, q):
    return np.repeat(kv, _group_size(q, kv), axis=1)


def _per_key_head(gradient, kv):
    return total(gradient.reshape(*kv.shape[:2], _group_size(gradient, kv), *kv.shape[2:]), 2)


def _score_scale(q, scale):
    return 1 / math.sqrt(max(q.shape[-1], 1)) if scale is None else scale


def _scores(q, k, mask, causal, scale):
    scores = dot(q, _per_query_head(k, q).mT) * _score_scale(q, scale)
    if causal:
        scores = np.where(np.tri(*scores.shape[-2:], dtype=bool), scores, -np.inf)
    return scores if mask is None else np.where(mask, scores, -np.inf)


def _attend(scores, values):
    return dot(stage(_softmax_rows(scores)), values)


def attention(q, k, v, mask=None, causal=False, scale=None):
    return _attend(_scores(q, k, mask, causal, scale), _per_query_head(v, q))


def attention_grad(dy, q, k, v, mask=None, causal=False, scale=None):
    scores = _scores(q, k, mask, causal, scale)
    (dscores,) = softmax_grad(dot(dy, _per_query_head(v, q).mT), scores)
    dscores = dscores * _score_scale(q, scale)
    dq = dot(dscores, _per_query_head(k, q))
    return dq, _per_key_head(dot(dscores.mT, q), k), _per_key_head(dot(softmax(scores).mT, dy), v), None
