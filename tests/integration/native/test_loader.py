import inspect

import numpy as np
import pytest

from opconform.backend.memory import Overrun, is_unwritten
from opconform.backend.native import load_plugin
from opconform.errors import BackendError

X = np.zeros(3, np.float32)


@pytest.fixture(scope="module")
def library(compile_plugin, probe_source):
    return compile_plugin(probe_source)


@pytest.fixture(scope="module")
def probe(library):
    return load_plugin(library)


def echoed(plugin, **attributes):
    with pytest.raises(RuntimeError) as raised:
        plugin.echo(**attributes)
    return str(raised.value)


def test_the_namespace_has_what_the_table_declares(probe):
    assert probe.DTYPES == ("int64", "float32")
    assert [name for name in vars(probe) if name.startswith("address")] == ["address"]
    parameters = {
        name: list(inspect.signature(f).parameters) for name, f in vars(probe).items() if "counts" in name
    }
    assert parameters == {
        "counts": ["tensors", "out", "_overwritten", "index"],
        "counts_infer": ["tensors", "index"],
        "counts_grad": ["dy", "tensors", "index"],
        "counts_grad_infer": ["dy", "tensors", "index"],
    }


def test_tensors_are_not_copied(probe):
    view = np.zeros((4, 6))[::-1, 1::2]
    assert probe.address(view) == view.ctypes.data


def test_inputs_may_be_absent_or_variadic(probe):
    assert probe.counts(X, None, [X, X, X], []).tolist() == [1, 0, 3, 0]


def test_gradients_are_grouped_as_the_inputs_are(probe):
    first, absent, (second, third) = probe.counts_grad((X, None), X, None, [X, X], index=2)
    assert (first, absent, second, third.tolist()) == (None, None, None, [1, 0])
    with pytest.raises(RuntimeError, match="gradient for tensor 1, of 1 passed"):
        probe.counts_grad(X, X, index=1)


def test_inference_gives_pairs(probe):
    assert probe.counts_infer(X, X) == ((2,), np.int64)
    assert probe.counts_grad_infer(X, X, [X], index=1) == (None, [((1,), np.int64)])


def test_only_a_lone_fixed_output_comes_bare(probe):
    assert probe.ask(indices=(0,)).tolist() == [0]
    assert probe.ask(indices=(1, 0)) == ([0], [1])
    assert probe.ask_variadic(indices=(0,)) == ([0],)
    assert probe.ask_variadic(indices=()) == ()


@pytest.mark.parametrize(
    ("indices", "message"),
    [((), "never asked for output 0"), ((0, 2), "never asked for output 1"), ((0, 0), "twice for output 0")],
)
def test_each_output_is_asked_for_once(probe, indices, message):
    with pytest.raises(RuntimeError, match=message):
        probe.ask(indices=indices)


def test_out_is_handed_to_the_plugin(probe):
    buffer = np.full(4, 9)
    out = buffer[::-2]
    assert probe.counts(X, None, out=out) is out
    assert buffer.tolist() == [9, 0, 9, 1]


@pytest.mark.parametrize(
    ("out", "message"),
    [
        (np.zeros(2, np.int64), r"as int64 \(1,\), but out is int64 \(2,\)"),
        (np.zeros(1, np.int32), "but out is int32"),
        (np.broadcast_to(0, (1,)), "read-only"),
        ((), "no array for output 0"),
        ((np.zeros(1, np.int64),) * 2, "out has 2 arrays"),
    ],
)
def test_an_out_that_does_not_fit_is_refused_even_if_the_plugin_carries_on(probe, out, message):
    with pytest.raises(ValueError, match=message):
        probe.ask(indices=(0,), out=out)


@pytest.mark.parametrize(("size", "error"), [(-1, RuntimeError), (2**58, MemoryError)])
def test_an_exception_in_the_callback_reaches_the_caller(probe, size, error):
    with pytest.raises(error, match=r"shape \(-1,\)|allocate"):
        probe.ask_for_size(size=size)


def test_outputs_start_poisoned(probe):
    assert [is_unwritten(element) for element in probe.write_at(index=3)] == [True, True, True, False]


@pytest.mark.parametrize("index", [-1, 4])
def test_a_write_outside_an_output_is_an_overrun(probe, index):
    with pytest.raises(Overrun, match="outside output 0"):
        probe.write_at(index=index)


@pytest.mark.parametrize(("status", "error"), [(1, NotImplementedError), (2, ValueError), (3, RuntimeError)])
def test_each_status_has_its_exception(probe, status, error):
    with pytest.raises(error, match="not today") as raised:
        probe.refuse(status=status)
    assert raised.type is error


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (None, "none"),
        (True, "boolean 1"),
        (np.int64(-(2**62)), f"integer {-(2**62)}"),
        (0.1, "real 0.10000000000000001"),
        ("größe", "string größe"),
        ((2, -1), "integers 2 -1"),
        ((), "integers"),
        (np.dtype("bfloat16"), "dtype 4 16"),
        (np.uint8, "dtype 1 8"),
    ],
)
def test_attributes_arrive_with_their_kind(probe, value, text):
    assert echoed(probe, value=value) == text


def test_an_attribute_at_its_sentinel_is_left_out(probe):
    sentinel = inspect.signature(probe.echo).parameters["value"].default
    assert echoed(probe) == echoed(probe, value=sentinel) == "left out"


@pytest.mark.parametrize(
    ("tensor", "attributes", "error"),
    [
        (X, {"other": 1}, TypeError),
        (X, {"index": 2**63}, ValueError),
        (X, {"index": (0.5,)}, NotImplementedError),
        ("x", {}, TypeError),
        (X.astype(">f4"), {}, NotImplementedError),
        (np.zeros(13, np.uint8)[1:].view(np.float32), {}, NotImplementedError),
    ],
)
def test_what_the_abi_cannot_carry_never_reaches_the_plugin(probe, tensor, attributes, error):
    with pytest.raises(error):
        probe.counts(tensor, **attributes)


def test_configurations_live_side_by_side(library):
    plugins = [load_plugin(library, speed=value) for value in ("fast", 4, True)]
    assert [echoed(plugin) for plugin in plugins] == ["fast", "4", "true"]


@pytest.mark.parametrize(
    ("options", "message"), [({"sped": 1}, "did you mean 'speed'"), ({"speed": "warp"}, "no warp drive")]
)
def test_a_refused_option_stops_the_load(library, options, message):
    with pytest.raises(BackendError, match=message):
        load_plugin(library, **options)


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("-DHEAD=99,0,0", "built for ABI version 99, and this opconform has version 1"),
        ("-DHEAD=1,8,8", "too small"),
        ("-Dopconform_plugin=other", "does not export opconform_plugin"),
    ],
)
def test_a_library_that_is_no_plugin_of_this_version(compile_plugin, probe_source, flag, message):
    with pytest.raises(BackendError, match=message):
        load_plugin(compile_plugin(probe_source, flag))


def test_a_file_that_is_no_library(tmp_path):
    (tmp_path / "text.so").write_text("hello")
    for name in ("text.so", "absent.so"):
        with pytest.raises(BackendError, match=f"cannot load {name}: "):
            load_plugin(tmp_path / name)
