"""One attribute, or one combination of them, handled wrongly."""

import numpy as np

from detection.calls import call, indices, noise
from detection.faults.fault import of_kind
from detection.faults.recipes import edit

fault = of_kind("attribute combinations")

MATRIX, CUBE, IMAGE = noise(3, 4), noise(3, 3, 3), noise(1, 2, 5, 5)
HEADS = noise(1, 2, 3, 2)
FOUR_HEADS = noise(1, 4, 3, 2)

FAULTS = [
    fault("leaky_relu", "float32", "default-slope", edit("alpha=0.01", "alpha=0.02"), call([-1])),
    fault(
        "leaky_relu",
        "float64",
        "max-form-assumes-slope-below-one",
        edit("np.where(x < 0, alpha * x, x)", "np.maximum(x, alpha * x)"),
        call([-1, 1], alpha=1.5),
    ),
    fault("rms_norm", "float32", "default-eps", edit("eps=1e-06", "eps=1e-05"), call([1e-3, -1e-3], [1, 1])),
    fault(
        "hard_sigmoid_grad",
        "float32",
        "assumes-positive-slope",
        edit("above(line, 0) & ~above(line, 1)", "(x * abs(alpha) > -beta) & (x * abs(alpha) < 1 - beta)"),
        call([1], [0.5], alpha=-1.0, beta=0.9),
    ),
    fault(
        "gelu_grad",
        "float32",
        "ignores-approximate",
        edit("approximate != 'tanh'", "True"),
        call([1], [-2], approximate="tanh"),
    ),
    fault(
        "std",
        "float32",
        "correction-is-a-flag",
        edit("var(x, axis, correction,", "var(x, axis, bool(correction),"),
        call([1, 2, 4], correction=2),
    ),
    fault(
        "sum",
        "float32",
        "empty-axes-mean-all",
        edit("axis, keepdims)", "axis if axis != () else None, keepdims)"),
        call(MATRIX, axis=()),
    ),
    fault(
        "logsumexp",
        "float32",
        "keepdims-lost-over-all-axes",
        edit("x, axis, keepdims)", "x, axis, keepdims and axis is not None)"),
        call(MATRIX, keepdims=True),
    ),
    fault(
        "argsort",
        "int32",
        "descending-reverses-ties",
        edit(
            "np.argsort(np.flip(x, axis), axis, stable=True)",
            "x.shape[axis] - 1 - np.argsort(x, axis, stable=True)",
            "_stable_order",
        ),
        call([1, 1, 0], descending=True),
    ),
    fault(
        "concat_with_sizes",
        "float32",
        "negative-axis-before-adding-one",
        edit(
            "    parts =",
            "    axis = axis + arrays[0].ndim if -arrays[0].ndim <= axis < 0 else axis\n    parts =",
        ),
        call((MATRIX, MATRIX), axis=-1, add_axis=True),
    ),
    fault(
        "roll",
        "float32",
        "shift-wraps-once",
        edit("np.roll(x, shift,", "np.roll(x, np.clip(shift, -x.size, x.size),"),
        call([1, 2, 3], shift=4),
    ),
    fault(
        "vector_norm",
        "float32",
        "minus-infinity-as-infinity",
        edit("if ord < 0", "if -np.inf < ord < 0"),
        call([1, 2], ord=-np.inf),
    ),
    fault(
        "max_pool2d",
        "float32",
        "ceil-mode-forgets-padding",
        edit(">= size + padding", ">= size", "_taps"),
        call(noise(1, 1, 4, 4), kernel=(3, 3), stride=(2, 2), padding=(1, 1), ceil_mode=True),
    ),
    fault(
        "avg_pool2d_grad",
        "float32",
        "padding-always-counted",
        edit("windows, count_include_pad)", "windows, True)"),
        call(np.ones((1, 2, 5, 5)), IMAGE, kernel=(3, 3), padding=(1, 1)),
    ),
    fault(
        "conv2d",
        "float32",
        "dilation-dropped-when-grouped-and-strided",
        edit(
            "_patches(x, w, windows, groups)",
            "_patches(x, w, _windows(x, w.shape[2:], stride, padding)"
            "[: len(windows), : windows.shape[1]] if groups > 1 and stride[0] > 1 else windows, groups)",
        ),
        call(IMAGE, noise(2, 1, 2, 2), None, stride=(2, 1), dilation=(2, 2), groups=2),
    ),
    fault(
        "conv2d_grad",
        "float32",
        "bias-gradient-counts-one-group",
        edit("total(dy, (0, 2, 3))", "np.tile(total(grouped[:, 0], (0, 2)), groups)"),
        call(IMAGE, IMAGE, noise(2, 1, 1, 1), noise(2), groups=2),
    ),
    fault(
        "attention",
        "float32",
        "causal-aligned-to-the-last-key",
        edit("*scores.shape[-2:],", "*scores.shape[-2:], max(k.shape[2] - q.shape[2], 0),", "_scores"),
        call(noise(1, 2, 2, 2), HEADS, HEADS, None, causal=True),
    ),
    fault(
        "attention",
        "float16",
        "key-heads-tiled",
        edit(
            "np.repeat(kv, _group_size(q, kv), axis=1)",
            "np.tile(kv, (1, _group_size(q, kv), 1, 1))",
            "_per_query_head",
        ),
        call(FOUR_HEADS, HEADS, HEADS, None),
    ),
    fault(
        "attention",
        "float64",
        "causal-drops-the-mask",
        edit("if mask is None", "if mask is None or causal", "_scores"),
        call(HEADS, HEADS, HEADS, np.eye(3, dtype=bool), causal=True),
    ),
    fault(
        "cross_entropy",
        "float32",
        "mean-counts-an-ignored-class",
        edit("_divisor(counted,", "_divisor(target >= 0,"),
        call(MATRIX, indices(0, 1, 2), ignore_index=0),
    ),
    fault(
        "softmax_grad",
        "float32",
        "inner-sum-on-the-last-axis",
        edit("total(dy * y, axis,", "total(dy * y, -1,"),
        call(noise(3, 3, 3, seed=1), CUBE, axis=1),
    ),
]
