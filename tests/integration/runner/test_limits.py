"""The limits that kernel authors have still leave a full budget of varied cases."""

import json

import pytest

import opconform
from support import DOUBLING, assert_failed, assert_passed

LIMITS = {
    "rms_norm": ["x.ndim == 2", "d % 16 == 0"],
    "relu": ["x.ndim == 2", "x.shape[-1] % 16 == 0"],
    "softmax": ["x.ndim == 2", "axis in (-1, 1)", "x.shape[-1] & (x.shape[-1] - 1) == 0", "x.size > 0"],
    "exp": ["x.ndim == 1", "x.size % 256 == 0", "x.size > 0"],
    "layer_norm": ["x.ndim == 3", "64 <= x.shape[-1] <= 1024"],
    "add": ["x1.shape == x2.shape"],
    "matmul": ["x1.ndim == x2.ndim == 2", "x1.shape[0] == x1.shape[1] == x2.shape[1]"],
    "fc": ["x.ndim == 2", "all(size % 16 == 0 for size in w.shape)", "x.shape[0] % 8 == 0"],
    "conv2d": ["w.shape[2:] == (3, 3)", "stride == (1, 1)", "groups == 1", "x.shape[1] % 8 == 0"],
    "attention": ["q.shape[-1] in (64, 128)", "k.shape == v.shape"],
}
KERNELS = f"""
import json

def _listener(op):
    def kernel(*tensors, **attributes):
        given = [x for x in tensors if x is not None]
        assert all(x.flags.c_contiguous for x in given)
        with open(__file__ + ".calls", "a") as calls:
            print(json.dumps([op, [x.shape for x in given]]), file=calls)
        raise NotImplementedError
    return kernel

globals().update({{op: _listener(op) for op in {list(LIMITS)}}})
"""


@pytest.fixture(scope="module")
def calls(module_lab):
    limits = {"*": {"layouts": "contiguous"}} | {op: {"require": own} for op, own in LIMITS.items()}
    backend = module_lab.kernels(KERNELS, profile=json.dumps({"limits": limits}))
    options = {"dtypes": ["float16"], "checks": ["reference"], "max_elements": 2**15}
    module_lab.run(backend, {}, ops=list(LIMITS), **options)
    return [json.loads(line) for line in (module_lab.folder / "kernels.py.calls").read_text().splitlines()]


@pytest.mark.parametrize("op", LIMITS)
def test_limits_steer_the_generator(calls, op):
    shapes = [shapes for name, shapes in calls if name == op]
    filled = {str(own) for own in shapes if all(all(shape) for shape in own)}
    assert len(shapes) >= 44, "of the quick budget's 48"
    assert len(filled) >= 8


def test_a_kernel_of_wide_blocks_meets_many_counts_of_them_and_is_shrunk_by_blocks(lab):
    kernels = """
    def wrong_in_an_odd_last_block(x):
        return x + x - (x.shape[-1] > 1024 and x.shape[-1] % 2048 != 0)

    def wrong_past_five_blocks(x):
        return x + x - (5120 < x.shape[-1] < 65536)
    """
    profile = 'limits: {"*": {require: [x.ndim == 2, "x.shape[-1] % 1024 == 0"]}}'
    verdicts = lab.run_variants(DOUBLING, kernels, profile, checks=["reference"])
    assert verdicts.of("wrong_in_an_odd_last_block").failure.input_shapes == [[1, 3072]]
    assert verdicts.of("wrong_past_five_blocks").failure.input_shapes == [[1, 6144]]
    assert_failed(verdicts.of("wrong_past_five_blocks"), "passes up to 5,120 elements")


def test_axes_that_must_be_equal_are_shrunk_together(lab):
    spec = DOUBLING.replace("{range", "{shape: [m, n], range")
    kernel = "def wrong_past_a_tile(x): return x + x - (len(x) > 16)"
    profile = 'limits: {"*": {require: [m == n, m % 8 == 0]}}'
    verdicts = lab.run_variants(spec, kernel, profile, checks=["reference"])
    assert verdicts.of("wrong_past_a_tile").failure.input_shapes == [[24, 24]]


def test_steering_keeps_to_the_bounds_of_a_size(lab):
    spec = DOUBLING.replace("{range", "{shape: [n], range") + "sizes: {n: [1, 200]}"
    kernel = "def short_only(x): return x + x - (len(x) > 200)"
    verdicts = lab.run_variants(spec, kernel, 'limits: {"*": {require: [n % 64 == 0]}}', checks=["reference"])
    assert_passed(verdicts.of("short_only"))


def test_a_limit_may_ask_about_strides_or_about_several_axes_at_once(lab):
    kernels = """
    def reads_whole_rows(x): return x + x - (x.strides[-1] != x.itemsize)
    def ignores_the_pitch(x): return x + x - (not x.flags.c_contiguous)
    def wrong_in_a_later_tile(x): return x + x - (min(x.shape) > 32)
    """
    rows = {"require": ["x.strides[-1] == x.itemsize"]}
    tiles = {"require": ["x.ndim == 2", "all(n % 32 == 0 for n in x.shape)"]}
    limits = {"reads_whole_rows": rows, "ignores_the_pitch": rows, "wrong_in_a_later_tile": tiles}
    verdicts = lab.run_variants(DOUBLING, kernels, json.dumps({"limits": limits}), checks=["reference"])
    assert_passed(verdicts.of("reads_whole_rows"))
    assert_failed(verdicts.of("ignores_the_pitch"), "passes when contiguous")
    assert verdicts.of("wrong_in_a_later_tile").failure.input_shapes == [[64, 64]]


@pytest.mark.parametrize(("device", "status"), [("cuda:1", "passed"), ("cpu", "failed")])
def test_limits_for_one_device_hold_on_no_other(lab, device, status):
    source = f"DEVICE = {device!r}\ndef negative(x): return -x if x.ndim == 1 else x.copy()"
    backend = lab.kernels(source, profile="limits: {negative: {device: cuda, require: [x.ndim == 1]}}")
    report = opconform.run(str(backend), ops="negative", dtypes="float32", budget="quick", workers=1)
    assert [result.status for result in report.results if result.check == "reference"] == [status]
