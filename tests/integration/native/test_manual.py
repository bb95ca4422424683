"""The plugins printed in docs/plugins.md build without a warning, and work."""

import re

import numpy as np
import pytest

from opconform.backend.native import load_plugin
from support import PROJECT_ROOT

pytestmark = pytest.mark.worker_process

MANUAL = PROJECT_ROOT / "docs" / "plugins.md"


def listing(language):
    return re.search(rf"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]


@pytest.fixture(scope="module")
def cpp_plugin(compile_plugin):
    return load_plugin(compile_plugin(listing("cpp"), suffix=".cpp"))


def test_the_c_plugin(compile_plugin):
    plugin = load_plugin(compile_plugin(listing("c")))
    assert plugin.square(np.float32([1, 2, 3])[::-1]).tolist() == [9, 4, 1]
    with pytest.raises(NotImplementedError):
        plugin.square(np.float32([[1]]))


def test_the_cpp_plugin(cpp_plugin):
    x = np.array([[0.5, 2.0], [3.0, -1.0]]).T
    assert cpp_plugin.thresholded_relu(x).tolist() == [[0, 3], [2, 0]]
    assert cpp_plugin.thresholded_relu_grad(x, x, alpha=2)[0].tolist() == [[0, 3], [0, 0]]


def test_two_cpp_plugins_keep_their_own_operators_and_no_exception_escapes(compile_plugin, cpp_plugin):
    source = """
        #include <opconform.hpp>
        const opc::Registration registration{{"panic", [](const opc::Call&) { throw 1; }}};
        const opc_plugin* opconform_plugin() { return opc::plugin("int8"); }
    """
    other = load_plugin(compile_plugin(source, suffix=".cpp"))
    assert set(vars(other)) == {"DTYPES", "FENCES", "panic", "panic_infer"}
    with pytest.raises(RuntimeError, match="the kernel threw"):
        other.panic()
