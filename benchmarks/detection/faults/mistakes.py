"""Plain mistakes: a wrong formula, constant, broadcast, tie rule, dtype or shape."""

import numpy as np

from detection.calls import call, indices, noise
from detection.faults.fault import of_kind
from detection.faults.recipes import edit, formula, swap, with_result

fault = of_kind("plain mistakes")


def quartic_exp(x):
    power = np.rint(np.clip(x, -200, 200) / np.log(2))
    rest = x - power * np.log(2)
    series = 1 + rest * (1 + rest * (1 / 2 + rest * (1 / 6 + rest / 24)))
    return np.where(np.abs(x) < 80, series * np.exp2(power), np.exp(x)).astype(x.dtype)


MATRIX = noise(3, 3)

FAULTS = [
    fault("exp", "float32", "quartic-polynomial", swap(exponential=quartic_exp), call([0.34])),
    fault(
        "erf",
        "float32",
        "saturates-early",
        formula("np.where(np.abs(x) > 2.8, np.sign(x), special.erf(x))"),
        call([2.81]),
    ),
    fault(
        "softplus",
        "float32",
        "linear-from-8",
        edit("np.log1p(exponential(-np.abs(x)))", "np.where(x > 8, 0, np.log1p(exponential(-np.abs(x))))"),
        call([8.01]),
    ),
    fault("sigmoid", "float32", "clamps-at-9", formula("logistic(np.clip(x, -9, 9))"), call([20])),
    fault(
        "selu",
        "float32",
        "scale-wrong-in-the-fifth-digit",
        edit("scale=SELU_SCALE", "scale=1.0508"),
        call([1]),
    ),
    fault(
        "gelu",
        "float32",
        "cubic-term-to-three-digits",
        edit("0.044715", "0.0447", "_gelu_logit"),
        call([-2], approximate="tanh"),
    ),
    fault("log10", "float64", "constant-to-ten-digits", formula("np.log(x) * 0.4342944819"), call([10])),
    fault("cbrt", "float32", "power-of-a-third", formula("x ** (1 / 3)"), call([-8])),
    fault(
        "layer_norm",
        "float32",
        "eps-outside-the-root",
        edit(
            "np.sqrt(quotient(squares, rows.shape[-1]) + eps)",
            "(np.sqrt(quotient(squares, rows.shape[-1])) + eps)",
            "_standardized",
        ),
        call([-0.001, 0.001], [1, 1], [0, 0]),
    ),
    fault(
        "attention",
        "float32",
        "mask-adds-minus-10000",
        edit("np.where(mask, scores, -np.inf)", "np.where(mask, scores, scores - 10000)", "_scores"),
        call([[[[200]]]], [[[[0], [200]]]], [[[[0], [1]]]], np.array([[True, False]])),
    ),
    fault(
        "max_pool2d",
        "float32",
        "pads-with-zeros",
        edit(", lowest)", ", 0)"),
        call([[[[-1]]]], kernel=(2, 2), padding=(1, 1)),
    ),
    fault("round", "float64", "adds-a-half", formula("np.copysign(np.floor(x + 0.5), x)"), call([0.5])),
    fault("searchsorted", "int32", "ignores-side", edit("x2, side)", "x2)"), call([1, 2], [2], side="right")),
    fault(
        "multiply",
        "float32",
        "broadcasts-by-repeating",
        formula("x1 * (np.resize(x2, x1.shape) if x1.shape == np.broadcast(x1, x2).shape else x2)"),
        call(MATRIX, noise(3, 1)),
    ),
    fault(
        "add_grad",
        "float32",
        "inner-broadcast-axes-not-summed",
        edit(
            "total(gradient, axes)",
            "total(gradient, tuple(range(extra)))[tuple(slice(side) for side in x.shape)]",
            "unbroadcast",
        ),
        call(MATRIX, MATRIX, noise(3, 1)),
    ),
    fault("argmax", "float64", "index-is-a-float", with_result(lambda y: y.astype(np.float64)), call([1, 2])),
    fault("mean", "bfloat16", "returns-float32", with_result(lambda y: y.astype(np.float32)), call([1, 2])),
    fault(
        "matmul",
        "int32",
        "vector-keeps-its-added-axis",
        edit("dot(a, b).squeeze(added)", "dot(a, b).squeeze(added[:1])"),
        call([1, 2], [3, 4]),
    ),
    fault(
        "cross_entropy_grad",
        "float32",
        "ignored-rows-get-a-gradient",
        edit("counted[:, None]", "True"),
        call(1.0, MATRIX, indices(0, -100, 2)),
    ),
]
