"""The pytest door: a spec file is a test file, and a job is an item. Importing this is cheap."""

import re
from pathlib import Path
from typing import Any

import pytest

from opconform.errors import UsageError
from opconform.pytest_plugin.gateways import PathsAsGiven
from opconform.runner.options import Options, arguments
from opconform.runner.project import with_project_defaults
from opconform.runner.saved.suite import is_saved_case
from opconform.spec import YAML_SUFFIXES

_PREFIX = "opconform_"
_JOB_ID = re.compile(r"(?:\.ya?ml|^)::(\w+)\[(\w+)\]$", re.IGNORECASE)
_OWN = [name for name in Options.__dataclass_fields__ if name != "workers"]  # -n is xdist's


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("opconform", "conformance of tensor operators")
    for flag, settings in arguments(_PREFIX, only=_OWN):
        group.addoption(flag, **settings)


def _given(config: pytest.Config) -> dict[str, Any]:
    try:
        return with_project_defaults({name: config.getoption(_PREFIX + name) for name in _OWN})
    except UsageError as error:
        pytest.exit(f"opconform: {error}", returncode=2)


def _door(config: pytest.Config) -> Any:
    """Made on first need, so that a session with no spec in it pays nothing."""
    if not config.pluginmanager.has_plugin("opconform-door"):
        from opconform.pytest_plugin.door import Door

        config.pluginmanager.register(Door(config, _given(config)), "opconform-door")
    return config.pluginmanager.get_plugin("opconform-door")


@pytest.hookimpl(tryfirst=True)
def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    if any(value is not None for value in _given(config).values()):
        _door(config).check_options(names_specs=bool(config.getoption(_PREFIX + "specs")))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    is_ours = file_path.suffix.lower() in YAML_SUFFIXES or is_saved_case(file_path)
    return _door(parent.config).collector(file_path, parent) if is_ours else None


class _Listener:
    def __init__(self, config: pytest.Config):
        self._config = config

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "opconform"):
            _door(self._config).receive(report.opconform)
        elif report.failed and report.when != "teardown" and (job := _JOB_ID.search(report.nodeid)):
            from opconform.pytest_plugin.parcels import of_lost_job, pack

            _door(self._config).receive(pack(of_lost_job(job[1], job[2], report.longreprtext)))

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed and report.nodeid.lower().endswith(YAML_SUFFIXES):
            _door(self._config).has_bad_input = True


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):  # under xdist, only the controller writes the report
        config.pluginmanager.register(_Listener(config))
        config.pluginmanager.register(PathsAsGiven())
