import sys
from contextlib import nullcontext

import ml_dtypes  # noqa: F401  (so that tests may give its types by name)
import pytest

pytest.register_assert_rewrite("support")

from in_process_worker import InProcessChild  # noqa: E402
from support import Lab  # noqa: E402


@pytest.fixture(scope="module", autouse=True)
def use_in_process_worker(request):
    """Run backends in the test process, unless the module is marked `worker_process`."""
    with pytest.MonkeyPatch.context() as patch:
        if not request.node.get_closest_marker("worker_process"):
            patch.setattr("opconform.runner.processes.keeper.next_child", InProcessChild)
            patch.setattr("opconform.cli.head_start", nullcontext)
        yield


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """An empty working folder. Loading a backend adds to `sys.path`, so that is put back afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    return Lab(tmp_path)


@pytest.fixture(scope="module")
def module_lab(tmp_path_factory):
    """For one run that a module's tests share: starting a worker takes longer than most jobs."""
    return Lab(tmp_path_factory.mktemp("lab"))
