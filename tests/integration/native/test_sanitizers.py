"""The bundled plugin passes under AddressSanitizer and UBSan."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import opconform_backends.cpp
from opconform_backends.cpp.build import cached_library

pytestmark = pytest.mark.worker_process

# Without optimisation it builds fastest, and no faulty access is dropped.
SANITIZE = ["-O0", "-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
FAULTY = """
#include <opconform.h>
#include <stdlib.h>
static opc_status relu(opc_call* call) { volatile int n = 2147483647; char* p = malloc(1); (void)call; %s }
const opc_plugin* opconform_plugin(void) {
    static const opc_operator operators[] = {{.name = "relu", .forward = relu}};
    static const opc_plugin plugin = {OPC_PLUGIN_HEAD, operators, 1, .dtypes = "float32"};
    return &plugin;
}
"""


def sanitized(*arguments):
    """Python is built without the sanitizers, so their runtime must be loaded before it."""
    runtimes = [
        subprocess.check_output(["c++", f"-print-file-name={name}"], text=True).strip()
        for name in ("libasan.so", "libstdc++.so")
    ]
    environment = os.environ | {"LD_PRELOAD": " ".join(runtimes), "ASAN_OPTIONS": "detect_leaks=0"}
    return subprocess.run(
        [sys.executable, *map(str, arguments)], env=environment, capture_output=True, text=True
    )


def test_both_engines_pass(tmp_path, monkeypatch):
    monkeypatch.setenv("CXXFLAGS", " ".join(SANITIZE))
    library = cached_library(Path(opconform_backends.cpp.__file__).with_name("kernels"))
    assert b"__asan_report" in library.read_bytes()
    engines = ("--backend", f"{library}:engine=simd", "--against", library)
    amount = (
        "--tag",
        "core",
        "--dtype",
        "float32,int32,bool",
        "--cases",
        "16",
        "--max-elements",
        "512",
        "-n",
        "1",
    )
    done = sanitized("-m", "opconform", "run", *engines, *amount, "--out", tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    results = json.loads((tmp_path / "report.json").read_bytes())["results"]
    assert len({r["op"] for r in results if r["check"] == "parity" and r["status"] == "passed"}) == 37


@pytest.mark.parametrize(
    ("statement", "phrase"),
    [("free(p); return p[n % 1];", "heap-use-after-free"), ("free(p); return n + n;", "integer overflow")],
)
def test_they_would_see_a_fault(compile_plugin, statement, phrase):
    library = compile_plugin(FAULTY % statement, *SANITIZE, "-w")
    program = f"from opconform.backend.native import load_plugin; load_plugin({str(library)!r}).relu()"
    assert phrase in sanitized("-c", program).stderr
