"""A run on a slow simulator ends on time, and is not green for having tested little."""

from contextlib import closing

import pytest

from opconform.runner import timetable
from opconform.runner.jobs import Deadlines, Job
from opconform.runner.options import Options
from opconform.runner.processes.supervisor import Supervisor
from support import DOUBLING, assert_passed

pytestmark = pytest.mark.worker_process

SIMULATOR = """
import time

def _simulated(result, seconds=0.05):
    time.sleep(seconds)
    return result

def right(x): return _simulated(x + x)
def wrong(x): return _simulated(x + x + (x.size > 100))
def slow(x): return _simulated(x + x, 1 if x.dtype == np.float32 else 0)
"""


def test_the_limit_holds_with_start_up_and_shrinking(lab):
    specs = dict.fromkeys(["right", "wrong", *(f"absent{number}" for number in range(40))], DOUBLING)
    verdicts = lab.run(lab.kernels(SIMULATOR), specs, budget="standard", max_time=10, checks=["reference"])
    assert verdicts.report.seconds < 15  # the cases alone would take a minute
    assert verdicts.of("wrong").status == "failed"
    assert_passed(verdicts.of("right"))
    assert "cut short by --max-time" in verdicts.of("right").notes


def test_a_required_operator_with_too_few_cases_in_any_dtype_is_not_judged(lab):
    kernels = lab.kernels(SIMULATOR, profile="required: slow")
    verdicts = lab.run(kernels, {"slow": DOUBLING}, dtypes=["f16", "f32"], max_time=5, checks=["reference"])
    assert verdicts.of("slow", dtype="float32").status == "inconclusive"
    assert (verdicts.report.missing, verdicts.report.exit_status) == (["slow"], 1)


def test_a_backend_that_dies_is_not_surveyed_once_the_time_is_up(lab):
    kernels = lab.kernels("import os\ndef dies(x):\n open('calls', 'ab', 0).write(b'.')\n os._exit(3)")
    job = Job(lab.spec("dies"), "dies", "float32", deadlines=Deadlines(extras=0, run=0))
    supervisor = Supervisor(Options(backend=str(kernels)))
    with closing(supervisor.keeper):
        supervisor.reason_to_give_up(supervisor.run(job)[0], [job])
    assert (lab.folder / "calls").read_text() == "."


@pytest.fixture
def jobs(monkeypatch):
    monkeypatch.setattr(timetable, "monotonic", lambda: 10)
    return [Job(None, op, "float32") for op in "abcd"]


def test_a_job_gets_its_share_of_what_is_left(jobs):
    table = timetable.Timetable(0, 100, jobs, required=["b"])
    assert [table.timed(job, workers=1).deadlines.cases for job in jobs[::2]] == [30, 50]
    assert table.timed(jobs[0], workers=2).deadlines.cases == 50
    assert [table.timed(job, workers=1).deadlines.enough for job in jobs[:2]] == [50, 90]


def test_a_worker_leaves_time_for_the_job_that_it_holds_next(jobs):
    table = timetable.Timetable(0, 100, jobs, required=[])
    assert table.timed(jobs[2], workers=2, following=jobs[3]).deadlines.cases == 50
