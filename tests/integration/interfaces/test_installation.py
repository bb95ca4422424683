"""The wheel holds all that the main job needs, wherever it runs."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig

from support import PROJECT_ROOT

SOURCES = ["harness", "backends", "specs", "pyproject.toml", "README.md", "LICENSE"]


def test_the_main_job_runs_from_an_installed_wheel(tmp_path):
    source, site, elsewhere = (tmp_path / name for name in ("source", "site", "elsewhere"))
    for folder in (source, elsewhere):
        folder.mkdir()
    for name in SOURCES:
        (shutil.copytree if (PROJECT_ROOT / name).is_dir() else shutil.copy)(
            PROJECT_ROOT / name, source / name
        )
    install = ["pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--target", site, source]
    subprocess.run([sys.executable, "-m", *install], check=True)
    shutil.rmtree(source)

    # -S leaves out the hook of the editable install; the libraries still come from this environment.
    path = os.pathsep.join([str(site), sysconfig.get_path("purelib")])
    environment = os.environ | {"PYTHONPATH": path, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    environment["CXXFLAGS"] = "-O0"  # builds sooner

    def opconform(*arguments):
        command = [sys.executable, "-S", "-m", "opconform", *arguments]
        return subprocess.run(command, cwd=elsewhere, env=environment, capture_output=True, text=True)

    assert str(site) in opconform("show", "relu").stdout
    briefly = ("--cases", "3", "--dtype", "float32,int32,bool")
    done = opconform("run", "--backend", "cpp", "--against", "numpy", "--tag", "core", *briefly)
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.splitlines()[-1].endswith("report.html")
    results = json.loads((elsewhere / "reports/report.json").read_bytes())["results"]
    assert len({r["op"] for r in results if r["check"] == "parity" and r["status"] == "passed"}) == 37
