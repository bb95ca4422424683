"""The shipped specs. Backends are written against these signatures, so they are public."""

import inspect
import json
from importlib.resources import files
from pathlib import Path

import array_api_strict
import pytest
import yaml

from opconform.spec.catalogue import Catalogue

CORE = """
abs(x)
exp(x)
log(x)
log1p(x)
sqrt(x)
square(x)
reciprocal(x)
pow(x1, x2)
add(x1, x2)
subtract(x1, x2)
multiply(x1, x2)
divide(x1, x2)
equal(x1, x2)
logical_not(x)
bitwise_and(x1, x2)
bitwise_or(x1, x2)
bitwise_xor(x1, x2)
concat([arrays], axis=0)
matmul(x1, x2)
sum(x, axis=None, dtype=None, keepdims=False)
relu(x)
thresholded_relu(x, alpha=1.0)
selu(x, alpha=1.6732632423543772, scale=1.0507009873554805)
sigmoid(x)
hard_sigmoid(x, alpha=0.2, beta=0.5)
swish(x)
softsign(x)
rsqrt(x)
cube(x)
cbrt(x)
fc(x, w, b, axis=1, axis_w=1)
concat_with_sizes([arrays], axis=0, add_axis=False)
split(x, sizes, axis=0)
split_by(x, sizes, axis=0)
swish_backward(x, y, dy)
divide_backward(b, c, dc)
fc_backward(x, w, dy, axis=1, axis_w=1)
""".strip().splitlines()
NEURAL_NETWORK = """
leaky_relu(x, alpha=0.01)
elu(x, alpha=1.0)
prelu(x, slope)
gelu(x, approximate='none')
softplus(x)
log_sigmoid(x)
mish(x)
hard_swish(x)
erf(x)
erfc(x)
softmax(x, axis=-1)
log_softmax(x, axis=-1)
logsumexp(x, axis=None, keepdims=False)
layer_norm(x, weight, bias, eps=1e-05)
rms_norm(x, weight, eps=1e-06)
batch_norm(x, mean, var, weight, bias, eps=1e-05)
group_norm(x, weight, bias, groups=1, eps=1e-05)
conv2d(x, w, bias?, stride=(1, 1), padding=(0, 0), dilation=(1, 1), groups=1)
max_pool2d(x, kernel, stride=(1, 1), padding=(0, 0), ceil_mode=False)
avg_pool2d(x, kernel, stride=(1, 1), padding=(0, 0), count_include_pad=False)
attention(q, k, v, mask?, causal=False, scale=None)
cross_entropy(logits, target, reduction='mean', ignore_index=-100)
topk(x, k, axis=-1, largest=True)
embedding(table, indices)
scatter_add(x, indices, updates, axis=0)
""".strip().splitlines()
FURTHER = """
conv1d conv3d conv_transpose2d max_pool1d max_pool3d avg_pool1d avg_pool3d adaptive_avg_pool2d
adaptive_max_pool2d instance_norm batch_norm_training pad resize grid_sample gather_nd scatter_nd slice
one_hot einsum gemm rotary_embedding swiglu mse_loss l1_loss huber_loss nll_loss kl_div binary_cross_entropy
quantize_linear dequantize_linear matmul_integer qlinear_matmul qlinear_conv dropout lstm_cell gru_cell
lgamma digamma erfinv
"""
# Functions of the standard that make arrays or describe them, rather than compute on them.
NO_OPERATORS = """
arange asarray empty empty_like eye from_dlpack full full_like linspace meshgrid ones ones_like zeros
zeros_like fftfreq rfftfreq broadcast_arrays broadcast_shapes can_cast finfo iinfo isdtype result_type
"""
# Their results are truth values, indices or steps; or they are gradients already; or their standard has none.
WITHOUT_GRADIENT = """
all any equal not_equal greater greater_equal less less_equal isfinite isinf isnan signbit
argmax argmin argsort count_nonzero nonzero searchsorted matrix_rank floor_divide nextafter hardmax bernoulli
unique_all unique_counts unique_inverse unique_values swish_backward divide_backward fc_backward
quantize_linear dequantize_linear dynamic_quantize_linear
"""
# They take any tensors, as the one-input elementwise operators do.
WITHOUT_INVALID = "astype isin dynamic_quantize_linear unique_all unique_counts unique_inverse unique_values"


def name_of(signature):
    return signature.partition("(")[0]


@pytest.fixture(scope="module")
def listed(module_lab):
    return {row["op"]: row for row in json.loads(module_lab.command("list", "--json").out)}


@pytest.fixture(scope="module")
def catalogue():
    return Catalogue()


def test_the_core_tag_is_on_the_37_core_operators(listed):
    assert {op for op, row in listed.items() if "core" in row["tags"]} == set(map(name_of, CORE))
    assert len(CORE) == 37


@pytest.mark.parametrize("signature", CORE + NEURAL_NETWORK, ids=name_of)
def test_signature(listed, signature):
    assert listed[name_of(signature)]["signature"] == signature


@pytest.mark.parametrize(
    ("op", "outputs"),
    [
        ("concat_with_sizes", "y, sizes"),
        ("divide_backward", "da, db"),
        ("fc_backward", "dw, db, dx"),
        ("topk", "values, indices"),
    ],
)
def test_output_names(lab, op, outputs):
    assert lab.command("show", op).out.splitlines()[0].endswith(f"-> {outputs}")


def test_the_further_operators_are_there(listed):
    assert set(FURTHER.split()) <= listed.keys()
    assert len(listed) >= 260


@pytest.mark.parametrize("space", [array_api_strict, array_api_strict.linalg, array_api_strict.fft])
def test_each_function_of_the_array_api_has_its_parameters_and_defaults(catalogue, space):
    names = [name for name in space.__all__ if name not in NO_OPERATORS.split() and "array_api" not in name]
    functions = {
        name: f for name in names if inspect.isfunction(f := getattr(space, name)) and name[0] != "_"
    }
    assert len(functions) > 10
    for name, function in functions.items():
        operator, required = catalogue[name], inspect.Parameter.empty
        ours = {n: None if entry.optional else required for n, entry in operator.inputs.items()}
        ours |= dict.fromkeys(operator.attributes, required) | operator.defaults
        parameters = inspect.signature(function).parameters
        assert ours == {n: p.default for n, p in parameters.items() if n != "device"}, name


def test_every_differentiable_operator_has_a_gradient(listed):
    of_floats = [row for row in listed.values() if {"float32", "complex64"} & set(row["dtypes"])]
    lacking = {row["op"] for row in of_floats if not row["gradient"]}
    assert lacking - set(WITHOUT_GRADIENT.split()) == set()


def test_every_operator_has_an_example_with_its_outputs(catalogue):
    assert [op for op, spec in catalogue.items() if all(e.outputs is None for e in spec.examples)] == []


def test_every_operator_that_can_be_misused_lists_invalid_inputs(catalogue):
    unary = {op for op, spec in catalogue.items() if len(spec.inputs) == 1 and spec.in_place}
    assert {op for op, spec in catalogue.items() if not spec.invalid} - unary == set(WITHOUT_INVALID.split())


def test_every_attribute_is_drawn_and_not_only_left_at_its_default(catalogue):
    attributes = {(op, n): a for op, spec in catalogue.items() for n, a in spec.attributes.items()}
    assert [name for name, attribute in attributes.items() if not attribute.draws] == []


def test_every_operator_has_a_summary_and_a_tag(listed):
    assert [op for op, row in listed.items() if not row["summary"] or not row["tags"]] == []


def test_every_spec_is_listed_under_the_name_of_its_file(listed):
    specs = [path for path in Path(str(files("opconform_specs"))).rglob("*.yaml") if path.name[0] != "_"]
    assert sorted(path.stem for path in specs) == sorted(listed)
    assert [path for path in specs if yaml.safe_load(path.read_text("utf-8"))["op"] != path.stem] == []
