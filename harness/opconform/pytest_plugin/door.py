"""One pytest session's dealings with the runner: in each xdist worker, and in the controller."""

import signal
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from io import StringIO
from itertools import count
from math import inf
from pathlib import Path
from time import monotonic, time
from typing import Any

import pytest

from opconform.cases.saved import read_case_file
from opconform.errors import UsageError
from opconform.pytest_plugin.dispatch import Dispatch
from opconform.pytest_plugin.gateways import gateways_of
from opconform.pytest_plugin.items import CaseFile, JobItem, SpecFile
from opconform.pytest_plugin.parcels import Parcel, pack, unpack
from opconform.pytest_plugin.selection import Selection, is_case_to_replay
from opconform.report import prepare_folder, write_report
from opconform.report.terminal import print_summary
from opconform.results import Result
from opconform.runner.assembly import Assembly
from opconform.runner.jobs import Job, Replayed
from opconform.runner.options import DEFAULT_OUT, Options

_STARTED, _SEAT = "opconform_started", "opconform_seat"


@contextmanager
def _exit_on_bad_input() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        pytest.exit(f"opconform: {error}", returncode=2)


class Door:
    def __init__(self, config: pytest.Config, given: dict[str, Any]):
        self._config = config
        self._worker: dict[str, Any] = getattr(config, "workerinput", {})  # empty but in an xdist worker
        with _exit_on_bad_input():
            self._options = Options.checked(**given)
            self.selection = Selection(self._options)
        self._folder = Path(self._options.out or DEFAULT_OUT)
        self.fail_on = self._options.fail_on
        self._assembly = Assembly(self._options)
        self._selected: list[Job] = []
        self._following: Job | None = None
        self._seats = count()
        self._was_asked = self._has_results = False
        self._summary = ""
        self.has_bad_input = False
        if threading.current_thread() is threading.main_thread():
            earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
            restore: Any = partial(signal.signal, signal.SIGTERM, earlier)
            config.add_cleanup(restore)

    @cached_property
    def _dispatch(self) -> Dispatch:
        # The controller may be on another machine, and so tells the time of day at which it began.
        elapsed = max(time() - self._worker.get(_STARTED, inf), monotonic() - self._assembly.started)
        seat = self._worker.get(_SEAT, 0)
        dispatch = Dispatch(self._options, monotonic() - elapsed, seat, self._worker.get("workercount", 1))
        self._config.add_cleanup(dispatch.supervisor.keeper.close)
        return dispatch

    def check_options(self, names_specs: bool) -> None:
        """Before any worker starts, so that a backend is built once, or its error shown once."""
        config = self._config
        # A project's own specs are run by default, but not beside tests that were asked for by name.
        if names_specs or config.args_source is not config.ArgsSource.ARGS:
            config.args += [path for path in self._options.specs if path not in config.args]
        if config.getoption("collectonly"):
            return
        gateways = [] if self._worker else gateways_of(config)
        # With gateways on other machines, this one need not be able to load the backend.
        is_here = all(gateway.startswith("popen") for gateway in gateways)
        if is_here:
            self._dispatch.supervisor.keeper.start()
        if self._worker:
            return
        with _exit_on_bad_input():
            prepare_folder(self._folder)
            if not config.getoption("pyargs"):
                self.selection.check(config.args)
            if is_here:
                self._assembly.description = self._dispatch.supervisor.describe([])
        self._was_asked = True
        if gateways:
            self._dispatch.supervisor.keeper.close()
            config.option.tx = gateways[: self._assembly.description.workers]
            if self._options.max_time:  # a worker that holds many jobs could not share its time fairly
                config.option.maxschedchunk = 1

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[_SEAT] = next(self._seats)
        node.workerinput[_STARTED] = time() - (monotonic() - self._assembly.started)

    def collector(self, path: Path, parent: pytest.Collector) -> pytest.File | None:
        if path.suffix == ".npz":
            is_case = is_case_to_replay(path, parent.session)
            return CaseFile.from_parent(parent, path=path, door=self) if is_case else None
        is_spec = self.selection.is_spec(path, parent.session)
        return SpecFile.from_parent(parent, path=path, door=self) if is_spec else None

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self._selected = [item.job for item in items if isinstance(item, JobItem)]
        mine = set(self._options.share_of(self._selected))
        items[:] = [item for item in items if not isinstance(item, JobItem) or item.job in mine]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        jobs = [item.job for item in session.items if isinstance(item, JobItem)]
        self._dispatch.expect(jobs, self._selected if self._options.shard else jobs, self.selection.own_specs)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_protocol(self, nextitem: pytest.Item | None) -> None:
        self._following = nextitem.job if isinstance(nextitem, JobItem) else None

    def run(self, item: JobItem) -> list[Result]:
        try:
            parcel = self._dispatch.run(item.job, self._following)
        except UsageError as error:
            item.parcel = pack(Parcel(has_bad_input=True))
            item.session.shouldfail = "opconform: bad input"
            pytest.fail(str(error), pytrace=False)
        item.parcel = pack(parcel)
        if parcel.reason_to_give_up:
            item.session.shouldfail = f"opconform: {parcel.reason_to_give_up}"
        return parcel.results

    def replay(self, path: Path) -> Replayed:
        return self._dispatch.supervisor.replay(read_case_file(path), self.selection.own_specs)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo
    ) -> Generator[None, Any, Any]:
        report = yield
        if call.when == "call" and isinstance(item, JobItem) and item.parcel:
            report.opconform, item.parcel = item.parcel, None
        return report

    def receive(self, text: str) -> None:
        parcel = unpack(text)
        self.has_bad_input |= parcel.has_bad_input
        assembly, self._has_results = self._assembly, True
        assembly.description = parcel.description or assembly.description
        assembly.reason_to_give_up = assembly.reason_to_give_up or parcel.reason_to_give_up
        assembly.add(parcel.results, parcel.saved)

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        codes = pytest.ExitCode
        is_idle = not session.testscollected  # a session of other tests leaves the last report alone
        if self.has_bad_input:
            session.exitstatus = 2
        elif (self._has_results or (self._was_asked and is_idle)) and not self._worker:
            is_complete = exitstatus in (codes.OK, codes.TESTS_FAILED, codes.NO_TESTS_COLLECTED)
            report = self._assembly.report(is_complete and not (session.shouldstop or session.shouldfail))
            text = StringIO()
            print_summary(report, write_report(report, self._folder), text)
            self._summary = text.getvalue()
            if exitstatus == codes.OK or self._assembly.reason_to_give_up:
                session.exitstatus = report.exit_status

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._summary:
            terminalreporter.section("opconform")
            terminalreporter.write(self._summary)
