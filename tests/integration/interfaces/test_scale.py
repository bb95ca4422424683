"""Many workers: on other machines, on several GPUs, in shards, and no more than a profile allows."""

import shutil
import socket
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack
from xml.etree import ElementTree

import pytest

from opconform.runner.jobs import jobs_of, select
from opconform.runner.options import Options
from opconform.spec.catalogue import Catalogue
from support import Lab

pytestmark = pytest.mark.worker_process

PYTEST = ("-m", "pytest", "-p", "opconform.pytest_plugin", "-p", "no:hypothesispytest")
OPTIONS = ("--backend", "kernels.py", "--budget", "quick")
KERNELS = """
import os

def right(x):
    with open("calls", "a") as calls:
        print(os.getpid(), os.environ.get("CUDA_VISIBLE_DEVICES"), file=calls)
    return x + x

def wrong(x): return x + x + (x.dtype == np.float32)
def dies(x): return os._exit(3) if x.dtype == np.float32 and x.size else x + x
"""
# execnet's socket server, on a socket that the test has bound to the loopback address.
SERVER = """
import socket, sys
from execnet.gateway_base import get_execmodel
from execnet.script import socketserver
socketserver.execmodel = get_execmodel("thread")
socketserver.startserver(socket.socket(fileno=int(sys.argv[1])), loop=False)
"""


def furnish(lab, *ops, profile=None):
    lab.write("pytest.ini", "[pytest]")
    lab.kernels(KERNELS, profile=profile)
    for op in ops:
        lab.spec(op, "dtypes: [float]\ninputs: {x: {shape: [n], range: [1, 9]}}\nreference: x + x")


def callers(lab):
    return {tuple(line.split()) for line in (lab.folder / "calls").read_text().splitlines()}


def test_results_and_saved_cases_come_back_from_socket_gateways(lab, tmp_path_factory):
    furnish(lab, "right", "wrong", "dies")
    machines, gateways = [Lab(tmp_path_factory.mktemp("machine")) for _ in range(2)], []
    with ExitStack() as stack:
        for machine in machines:
            shutil.copytree(lab.folder, machine.folder, dirs_exist_ok=True)
            listener = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
            command = [sys.executable, "-c", SERVER, str(listener.fileno())]
            server = subprocess.Popen(command, cwd=machine.folder, pass_fds=[listener.fileno()])
            stack.enter_context(server)
            stack.callback(server.kill)
            gateways += ["--tx", f"socket=127.0.0.1:{listener.getsockname()[1]}//chdir={machine.folder}"]
        lab.kernels("raise ImportError('this machine has no such device')")
        finished = lab.python(*PYTEST, "specs", *OPTIONS, "--dist", "load", *gateways)

    assert "2 failed, 10 passed" in finished.out.splitlines()[-1], finished
    failures = {r["status"]: r["failure"]["case_file"] for r in lab.report()["results"] if r["failure"]}
    assert failures.keys() == {"failed", "crashed"}
    assert all((lab.folder / "reports" / case).is_file() for case in failures.values())
    assert not any((machine.folder / "reports").exists() for machine in machines)
    lab.kernels(KERNELS)
    assert (
        lab.command("replay", f"reports/{failures['failed']}", *OPTIONS[:2], "--specs", "specs").status == 1
    )


@pytest.mark.parametrize(
    "door", [("-m", "opconform", "run", "--op", "right", "--specs"), PYTEST], ids=["command", "xdist"]
)
def test_workers_are_spread_over_gpus(lab, door):
    furnish(lab, "right")
    assert lab.python(*door, "specs", *OPTIONS, "-n", "2", "--gpus", "3,5").status == 0
    assert sorted(gpu for _, gpu in callers(lab)) == ["3", "5"]


def test_a_profile_limits_the_workers_of_xdist_and_they_share_the_time(lab):
    furnish(lab, "right", profile="workers: 1")
    finished = lab.python(*PYTEST, "specs", *OPTIONS, "-n", "3", "--cases", 10**9, "--max-time", 8)
    assert len(callers(lab)) == 1, finished
    assert all("--max-time" in result["notes"][0] for result in lab.report()["results"] if result["cases"])
    assert lab.report()["seconds"] < 16


def test_pytests_own_options_work(lab):
    furnish(lab, "right", "wrong")
    stopped = lab.python(*PYTEST, "specs", *OPTIONS, "-x", "--junitxml", "own.xml")
    assert (stopped.status, lab.report()["complete"]) == (1, False)
    (failed,) = ElementTree.parse("own.xml").findall(".//testcase[failure]")
    assert failed.get("name") == "wrong[float32]"
    assert "expected" in failed.find("failure").text

    lab.kernels("def wrong(x): return x + x")
    assert lab.python(*PYTEST, "specs", *OPTIONS, "--lf").status == 0
    assert {(result["op"], result["dtype"]) for result in lab.report()["results"]} == {("wrong", "float32")}


@pytest.mark.parametrize("count", [2, 3, 4, 13])
def test_shards_are_even_in_jobs_and_in_each_dtype(count):
    options = Options.checked(dtypes="float")
    jobs = [job for operator in select(Catalogue(), options) for job in jobs_of(operator, options)]
    shards = [Options(shard=f"{index + 1}/{count}").share_of(jobs) for index in range(count)]
    assert Counter(job for shard in shards for job in shard) == Counter(jobs)
    assert max(map(len, shards)) - min(map(len, shards)) <= 1
    # A backend may have only one dtype, and a wide one is dearer to judge.
    widest = [sum(job.dtype == "float64" for job in shard) for shard in shards]
    assert max(widest) - min(widest) <= 1
