"""A damaged spec, profile, report or saved case gives a result or a clear error.

An exception that is no UsageError passes through the command, and so fails the test.
"""

import json
import re
import shutil
from collections import Counter
from copy import deepcopy
from io import BytesIO
from random import Random

import numpy as np
import pytest
import yaml

from support import PROJECT_ROOT

ROUNDS = 100
RELEASED = PROJECT_ROOT / "tests/fixtures/format_1"
ODD = [
    *(
        None,
        True,
        0,
        -1,
        3,
        2.5,
        2**40,
        10**30,
        1e308,
        "",
        "x",
        "n",
        "float8",
        "nan",
        "é\0",
        "x.shape",
        "(1,",
    ),
    *([], {}, [None], [[]], [1, 2], ["x", "x"], [[1], 2], {"x": None}, {"x": [1]}, {"dtype": 1}),
]
MARKS = [
    *(bytes([mark]) for mark in b"[]{},:-*&!|>#'\"\t\n\r\0\xff"),
    b"<<: ",
    b"? ",
    b"---\n",
    b"\xe2\x80\xa8",
]
SPEC = """\
op: mixed
tags: [mine]
dtypes: [float32, int32]
sizes: {n: [1, 4]}
inputs:
  x: {shape: [rows..., n], range: {float: [-2, 2]}}
  ws: {shape: [n], count: [1, 2], dtype: [float32], broadcast: true}
  bias: {shape: [[n], []], optional: true, value: bias / 2}
attributes:
  axis: {default: -1, axis_of: x}
  scale: {default: 1.0, one_of: [{range: [0.5, 2.0]}, {choices: [1.0, 3.0]}]}
  pad: {range: [0, 1], length: 2}
outputs: {y: {dtype: float32}}
require: [n >= 1]
reference: |
  y = np.flip(x, axis) * ws[0] * scale + sum(pad)
  return y if bias is None else y + bias
properties: [y.shape == x.shape]
tolerance: {float32: {rtol: 0.001, atol: 0.001}}
gradient: {inputs: [ws], dy_where: x > 0}
examples:
  - {inputs: {x: [1, 2], ws: [[1, 1]]}, attributes: {pad: [0, 0]}, outputs: {y: [2, 1]}}
  - {sizes: {rows: [2], n: 3}, dtypes: [float32]}
invalid:
  - {shapes: {x: [2], ws: [[3]]}, reason: too long, must_refuse: true}
"""
PROFILE = """\
required: [relu]
workers: 1
index_dtype: int32
limits:
  "*": {dtypes: [float32], layouts: [contiguous]}
  rms_norm: {require: [d % 16 == 0]}
precision: {matmul: [tf32]}
tolerance: {exp: {float32: {ulp: 16}}}
examples:
  rms_norm: [{sizes: {rows: [8], d: 16}, attributes: {eps: 0.1}}, {inputs: {x: [1]}, shapes: {weight: [1]}}]
known:
  - {op: [softmax], dtype: float16, check: reference, kind: value, when: axis == 0, reason: Why., proof: x}
"""


def slots(data):
    """Each list or mapping in it, with each of its keys."""
    for key in list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ():
        yield data, key
        yield from slots(data[key])


def with_other_parts(data, random):
    data = deepcopy(data)
    for parent, key in random.sample(list(slots(data)), random.choice([1, 1, 2])):
        parent[key] = deepcopy(random.choice(ODD))
    if random.random() < 0.2:
        parent, key = random.choice(list(slots(data)))
        del parent[key]
    return data


def with_other_bytes(content, random):
    start = random.randrange(len(content))
    stop = start + random.choice([0, 1, 1, 8, len(content)])
    patch = random.choice([b"", random.choice(MARKS), random.randbytes(1), content[start:stop] * 2])
    return content[:start] + patch + content[stop:]


def damaged_yaml(text, random):
    if random.random() < 0.4:
        return with_other_bytes(text.encode(), random)
    return yaml.dump(with_other_parts(yaml.safe_load(text), random), sort_keys=False).encode()


def damaged_report(content, random):
    if random.random() < 0.2:
        return with_other_bytes(content, random)
    return json.dumps(with_other_parts(json.loads(content), random)).encode()


def damaged_case(content, random):
    if (kind := random.random()) < 0.3:
        start = random.randrange(len(content))
        return content[:start] + random.randbytes(1) + content[start + 1 :]
    arrays, file = dict(np.load(BytesIO(content))), BytesIO()
    if kind < 0.5:
        odd = [np.zeros((2, 0)), np.ones(3, complex), np.array("text"), np.zeros(2, "i4,f4"), np.array(1)]
        arrays[random.choice(list(arrays))] = random.choice(odd)
    else:
        arrays["case"] = np.frombuffer(damaged_report(arrays["case"].tobytes(), random), np.uint8)
    np.savez_compressed(file, **arrays)
    return with_other_bytes(file.getvalue(), random) if kind > 0.9 else file.getvalue()


def survey(lab, path, damage, command, place):
    """Each refusal names the file. Some damage must be refused, and some must get through."""
    statuses = Counter()
    for seed in range(ROUNDS):
        (lab.folder / path).write_bytes(damage(Random(f"{command[0]} {seed}")))
        finished = lab.command(*command)
        statuses[finished.status == 2] += 1
        for line in finished.err.splitlines() if finished.status == 2 else ():
            assert re.search(place, line), (seed, line)
            assert len(line) < 1500, seed
    assert min(statuses[True], statuses[False]) >= 3, statuses


@pytest.mark.parametrize("command", ["lint", "show"])
def test_specs(lab, command):
    assert lab.command(command, lab.write("mixed.yaml", SPEC)).status == 0
    survey(
        lab,
        "mixed.yaml",
        lambda random: damaged_yaml(SPEC, random),
        [command, "mixed.yaml"],
        r"mixed\.yaml:\d+: \S",
    )


def test_profiles(lab):
    name = "kernels.profile.yaml"
    assert lab.command("lint", lab.write(name, PROFILE)).status == 0
    survey(lab, name, lambda random: damaged_yaml(PROFILE, random), ["lint", name], r"profile\.yaml:\d+: \S")


@pytest.mark.parametrize(
    "command",
    [("report", "run", "--out", "out"), ("diff", RELEASED, "run"), ("merge", "run", "--out", "out")],
)
def test_reports(lab, command):
    shutil.copytree(RELEASED, lab.folder / "run")
    content = (RELEASED / "report.json").read_bytes()
    survey(lab, "run/report.json", lambda random: damaged_report(content, random), command, r"\brun\b")


@pytest.mark.parametrize("name", ["negative-bfloat16-reference", "square-float32-gradient"])
def test_saved_cases(lab, name):
    content = (RELEASED / f"cases/{name}.npz").read_bytes()
    command = ["replay", "case.npz", "--backend", RELEASED / "kernels.py"]
    survey(lab, "case.npz", lambda random: damaged_case(content, random), command, r"case\.npz: \S")
