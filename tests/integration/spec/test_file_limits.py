"""A spec, profile, report or saved case past a limit is refused at once, under a cap on memory and time."""

import json
import zipfile
from io import BytesIO

import numpy as np
import pytest

from support import PROJECT_ROOT

HEAD = "op: big\ndtypes: [float]\nreference: x\n"
SPEC = HEAD + "inputs: {x: {shape: [rows..., n, n]}}\n"
BOMB = "a0: &a0 [1, 1]\n" + "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
MERGES = "a0: &a0 {k: 1}\n" + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(19))
CHAIN = "a0: &a0 [1]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(5000))
YAML = {
    "size": ("#" * 2**23, "4 MiB"),
    "flow depth": ("tags: " + "[" * 10**6, "40 deep"),
    "block depth": ("tags:\n" + "- " * 10**6 + "a", "40 deep"),
    "depth by aliases": (CHAIN, "40 deep"),
    "aliases": (BOMB, "250,000 values"),
    "merges": (MERGES, "250,000 values"),
    "long text by aliases": (f"a: &a {'a' * 10**6}\ntags: [{'*a, ' * 10**4}]", "250,000 values"),
    "values": ("tags: [" + "1," * 10**6 + "]", "250,000 values"),
    "cycle": ("tags: &a [*a]", "no anchor"),
    "digits": ("workers: " + "9" * 10**6, "cannot read"),
    "mistakes": ("".join(f"key{n}: 1\n" for n in range(20_000)), "and more"),
}
SPECS = {name: (SPEC + text, phrase) for name, (text, phrase) in YAML.items()} | {
    "code depth": (SPEC + "require: " + "-" * 10**5 + "n", "nested too deeply"),
    "example's shape": (SPEC + "examples: {shapes: {x: [100000, 100000]}}", "268,435,456 elements"),
    "empty example": (SPEC + "examples: {shapes: {x: [0, 1e18, 1e18]}}", "268,435,456 elements"),
    "invalid shape": (SPEC + "invalid: {shapes: {x: [1e12]}}", "268,435,456 elements"),
    "example's sizes": (SPEC + "examples: {sizes: {n: 100000}}", "268,435,456 elements"),
    "example's rank": (SPEC + f"examples: {{inputs: {{x: {'[' * 30}1{']' * 30}}}}}", "16 axes"),
    "least size": (SPEC + "sizes: {n: [100000, inf]}", "268,435,456 elements"),
    "fixed shape": (HEAD + "inputs: {x: {shape: [10**6, 10**6]}}", "268,435,456 elements"),
    "rank": (SPEC + "sizes: {rows: 1000000000}", "16 at most"),
    "count": (HEAD + "inputs: {x: {count: [1, 10**9]}}", "4,096 at most"),
    "length": (SPEC + "attributes: {a: {range: [0, 1], length: 1000000000}}", "4,096 at most"),
    "long chain of bases": ("op: big\nextends: _chain0.yaml", "32 files"),
    "wide tree of bases": ("op: big\nextends: _tree0.yaml", "32 files"),
}
PROFILES = YAML | {"example": ("examples: {relu: {shapes: {x: [100000, 100000]}}}", "268,435,456 elements")}
CAPPED = """
import contextlib, io, json, os, resource, sys, time
os.environ["OPENBLAS_NUM_THREADS"] = "1"
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
from opconform.cli import lint, main

for path in sys.argv[1:]:
    start = time.process_time()
    with contextlib.redirect_stderr(io.StringIO()) as err:
        status = main([{"npz": "replay", "json": "report"}.get(path.rpartition(".")[2], "lint"), path])
    print(json.dumps([status, err.getvalue(), time.process_time() - start]))
"""
FILES = {f"{name}.yaml": entry for name, entry in SPECS.items()}
FILES |= {f"{name}.profile.yaml": entry for name, entry in PROFILES.items()}

RELU = PROJECT_ROOT / "tests/fixtures/format_1/cases/relu-float32-reference.npz"


def sparse(size):
    def write(path):
        with path.open("wb") as file:
            file.truncate(size)

    return write


def saved_case(calls=1, claims=None, unpacks_to=None, text=None, **layout):
    """A real one, but for what is given. `claims` is the shape in its tensor's own header."""

    def write(path):
        header = json.loads(np.load(RELU)["case"].tobytes())
        header["calls"][0]["inputs"]["x"] |= {"strides": None} | layout
        header["calls"] *= calls
        np.savez(path, case=np.frombuffer((text or json.dumps(header)).encode(), np.uint8))
        tensor = BytesIO()
        shape = (claims or 2**20,)
        np.lib.format.write_array_header_1_0(tensor, {"descr": "<f4", "fortran_order": False, "shape": shape})
        with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("tensor_0.npy", tensor.getvalue() + bytes(2**22))
            archive.getinfo("tensor_0.npy").file_size += unpacks_to or 0

    return write


DATA = {
    "size.npz": (sparse(2**33), "4 GiB"),
    "size within the limit.npz": (sparse(2**31), "does not fit in memory"),
    "endless.npz": (lambda path: path.symlink_to("/dev/zero"), "not a saved case"),
    "unpacked size.npz": (saved_case(unpacks_to=2**40), "4 GiB"),
    "claimed shape.npz": (saved_case(claims=2**40), "does not fit in memory"),
    "one array many times.npz": (saved_case(calls=2000), "4 GiB"),
    "strides.npz": (saved_case(strides=[2**20]), "4 GiB"),
    "offset.npz": (saved_case(offset=2**31), "4 GiB"),
    "depth.npz": (saved_case(text="[" * 10**6), "not a saved case"),
    "size.json": (sparse(2**33), "128 MiB"),
    "endless.json": (lambda path: path.symlink_to("/dev/zero"), "128 MiB"),
    "depth.json": (lambda path: path.write_text("[" * 10**6), "not a report.json"),
    "digits.json": (lambda path: path.write_text('{"format": ' + "9" * 10**6 + "}"), "not a report.json"),
}
PHRASES = {name: phrase for name, (_, phrase) in (FILES | DATA).items()}


@pytest.fixture(scope="module")
def refusals(module_lab):
    for n in range(1000):
        module_lab.write(f"_chain{n}.yaml", f"extends: _chain{n + 1}.yaml")
    for n in range(25):
        module_lab.write(f"_tree{n}.yaml", f"extends: [_tree{n + 1}.yaml, _tree{n + 1}.yaml]")
    module_lab.write("_tree25.yaml", SPEC)
    for name, (text, _) in FILES.items():
        (module_lab.folder / name).write_text(text)
    for name, (write, _) in DATA.items():
        write(module_lab.folder / name)
    finished = module_lab.python("-c", CAPPED, *PHRASES)
    assert finished.status == 0, finished.err[-2000:]
    return dict(zip(PHRASES, map(json.loads, finished.out.splitlines()), strict=True))


@pytest.mark.parametrize("name", PHRASES)
def test_it_is_refused(refusals, name):
    status, message, cpu_seconds = refusals[name]
    assert status == 2
    assert PHRASES[name] in message
    assert len(message) < 50_000
    assert cpu_seconds < 10


def test_an_endless_file_is_refused(lab):
    assert "4 MiB" in lab.command("lint", "/dev/zero").err


def test_what_is_large_but_within_the_limits_is_read(lab):
    row = str(list(range(200)))
    body = f"examples:\n  - inputs: {{x: [{', '.join([row] * 200)}]}}\n  - sizes: {{rows: [4], n: 8192}}"
    assert lab.command("show", lab.write("big.yaml", SPEC + body)).status == 0
