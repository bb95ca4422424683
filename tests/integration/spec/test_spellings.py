"""Files as people save and type them read as clean ones do, and the JSON Schemas take them too."""

import json
from importlib.resources import files
from pathlib import Path

import jsonschema
import pytest
import yaml

from opconform.backend.profile import read_profile
from opconform.cli.schema import SCHEMA_FILES
from opconform.spec.document import Document
from opconform.spec.loader import load_spec
from support import QUICK

SPEC = """\
op: pool
summary: Moyenne pondérée.
tags: ["on"]
dtypes: [float32, float64]
inputs:
  x: {shape: [m, n], range: [-0.5, 1000.0]}
  w: {shape: [m, n], range: [-0.5, 1000.0], optional: true}
attributes:
  eps: {default: 0.00001}
  k: {range: [0, "min(m, n) - 1"]}
  stride: {default: [1, 1], choices: [[1, 2], [2, 1]]}
  axis: {default: null, choices: [null, 0]}
  flag: {default: false, choices: [true, false]}
  mode: {default: "off", choices: ["on", "off", auto]}
  only: {choices: [mean]}
require: [m >= 1]
reference: |
  y = x * eps
  return y + k
tolerance: {float32: {rtol: 0.00001}, float64: exact}
gradient: [x]
examples:
  - inputs: {x: [[0.25, .inf]]}
    attributes: {flag: true, mode: "on"}
"""
SPEC_SPELLINGS = [
    ("0.00001", "1e-5"),
    ("0.00001", "1E-05"),
    ("0.00001", '"1e-5"'),
    ("[-0.5, 1000.0]", "[-.5, 1e3]"),
    ("float32", "FP32"),
    ("float64", "double"),
    ("exact", "Exact"),
    ("[x]", "x"),
    ("[m >= 1]", "m >= 1"),
    ("[mean]", "mean"),
    ("  - inputs", "    inputs"),
    ('"on"', "on"),
    ('"off"', "off"),
    ("true", "yes"),
    ("true", "True"),
    ("null", "None"),
    ("null", "~"),
    ('"min(m, n) - 1"', "min(m, n) - 1"),
    ("[[1, 2], [2, 1]]", "[(1, 2), (2,1)]"),
    ("default: [1, 1]", "default: (1, 1)"),
    ("0.25, .inf", "1 / 4, inf"),
    ("gradient: [x]", "gradient: [x]\nin_place:\noutputs: None"),
    (
        "{shape: [m, n], range: [-0.5, 1000.0]}\n  w: {shape: [m, n], range: [-0.5, 1000.0],",
        "&x {shape: [m, n], range: [-0.5, 1000.0]}\n  w: {<<: *x,",
    ),
]
PROFILE = """\
required: [relu]
index_dtype: int32
limits:
  relu: {dtypes: [float32], layouts: [contiguous], require: ["min(x.size, 9) > 1"]}
  exp: {dtypes: [float32], layouts: [contiguous], require: ["min(x.size, 9) > 1"]}
precision: {matmul: [tf32]}
tolerance: {exp: {float32: {rtol: 0.00001}}}
known:
  - {op: [relu], check: [reference], reason: "Débordement (de 1, ou 2)"}
"""
PROFILE_SPELLINGS = [
    ("0.00001", "1e-5"),
    ("[float32]", "FP32"),
    ("{float32", "{f32"),
    ("int32", "I32"),
    ("[relu]", "relu"),
    ("[tf32]", "TF32"),
    ("[contiguous]", "contiguous"),
    ('"min(x.size, 9) > 1"', "min(x.size, 9) > 1"),
    ('"Débordement (de 1, ou 2)"', "Débordement (de 1, ou 2)"),
    ("  - {op", "  {op"),
    ("relu: {dtypes: [float32], ", "relu: {<<: {dtypes: [float32], layouts: [padded]}, "),
]
SAVINGS = {
    "utf-8 with a mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16, big end first": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16 and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "document markers": lambda text: f"---\n{text}...\n".encode(),
    "no last newline": lambda text: text.rstrip().encode(),
}


def meaning(folder, kind, content):
    path = folder / "file.yaml"
    path.write_bytes(content)
    if kind == "profile":
        return repr(read_profile(Document.read(path)))
    operator = load_spec(path)
    scope = {"m": 3, "n": 4}
    choices = [draw.choices(scope) for a in operator.attributes.values() for draw in a.draws if draw.choices]
    example = operator.examples[0]
    return repr(
        [
            operator.model_dump(include={"op", "summary", "tags", "dtypes", "tolerance", "in_place"}),
            (operator.inputs, operator.require, operator.reference, operator.gradient, operator.outputs),
            (operator.defaults, operator.attributes["k"], example.inputs),
            [each if isinstance(each, tuple) else (each,) for each in choices],
            [operator.attributes[name].convert(value) for name, value in example.attributes.items()],
        ]
    )


@pytest.fixture(scope="module")
def validators():
    return {
        kind: jsonschema.Draft7Validator(json.loads(path.read_text())) for kind, path in SCHEMA_FILES.items()
    }


@pytest.mark.parametrize(
    ("kind", "clean", "loose"),
    [("spec", *pair) for pair in SPEC_SPELLINGS] + [("profile", *pair) for pair in PROFILE_SPELLINGS],
)
def test_a_spelling(tmp_path, validators, kind, clean, loose):
    text = SPEC if kind == "spec" else PROFILE
    changed = text.replace(clean, loose)
    assert changed != text
    assert meaning(tmp_path, kind, changed.encode()) == meaning(tmp_path, kind, text.encode())
    # To an editor, a value that is split inside {...} has made another key; and on is text, as in YAML 1.2.
    if not loose.startswith(("default: (", "Déb")) and loose != "on" and loose != "Exact":
        validators[kind].validate(yaml.safe_load(changed))


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(("kind", "text"), [("spec", SPEC), ("profile", PROFILE)], ids=["spec", "profile"])
def test_a_way_to_save(tmp_path, kind, text, saving):
    assert meaning(tmp_path, kind, SAVINGS[saving](text)) == meaning(tmp_path, kind, text.encode())


@pytest.mark.parametrize("door", ["command", "pytest"])
def test_such_files_run_from_a_path_with_accents_and_spaces(lab, door):
    save = SAVINGS["utf-16 and crlf"]
    lab.write("mes opérateurs (1)/les maths.py", "def twice(x): return x + x")
    spec = "op: twice\ndtypes: FP32\ninputs: x\nreference: les maths.py:twice\n"
    (lab.folder / "mes opérateurs (1)/deux fois.YML").write_bytes(save(spec))
    lab.kernels("def twice(x): return x + x + 1", "mes noyaux")
    (lab.folder / "mes noyaux.profile.yml").write_bytes(save("known: {op: twice, reason: Décalé.}\n"))
    options = ("--backend=mes noyaux.py", "--op", "twice", "--check", "reference", *QUICK[:4])
    if door == "command":
        finished = lab.command("run", "--specs", "mes opérateurs (1)", *options)
    else:
        finished = lab.python("-m", "pytest", "-p", "opconform.pytest_plugin", "mes opérateurs (1)", *options)
    assert finished.status == 0, finished
    assert [result["failure"]["reason"] for result in lab.report()["results"]] == ["Décalé."]


@pytest.mark.parametrize("kind", SCHEMA_FILES)
def test_the_shipped_schema_is_current_and_describes_each_key(lab, kind):
    """If not: opconform schema KIND > the file."""
    assert lab.command("schema", kind).out == SCHEMA_FILES[kind].read_text()
    schema = json.loads(SCHEMA_FILES[kind].read_text())
    jsonschema.Draft7Validator.check_schema(schema)
    parts = [schema, *schema["$defs"].values()]
    assert [
        key for part in parts for key, own in part["properties"].items() if not own.get("description")
    ] == []


@pytest.mark.parametrize(
    ("kind", "package"), [("spec", "opconform_specs"), ("profile", "opconform_backends")]
)
def test_the_schema_takes_every_shipped_file(validators, kind, package):
    paths = list(Path(str(files(package))).rglob("*.yaml"))
    assert paths
    for path in paths:
        validators[kind].validate(yaml.load(path.read_bytes(), yaml.CSafeLoader))


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        ("spec", "gradient:", "gradeint:"),
        ("spec", "optional:", "optinal:"),
        ("spec", "[float32,", "[flaot32,"),
        ("spec", "dtypes: [float32, float64]\n", ""),
        ("spec", "rtol", "rtl"),
        ("spec", "gradient: [x]", "path: here"),
        ("profile", "contiguous", "contigous"),
        ("profile", "{op: [relu], ", "{"),
    ],
)
def test_the_schema_refuses_a_mistake(validators, kind, right, wrong):
    text = SPEC if kind == "spec" else PROFILE
    assert not validators[kind].is_valid(yaml.safe_load(text.replace(right, wrong)))
