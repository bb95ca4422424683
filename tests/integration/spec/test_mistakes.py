"""A mistake in a spec is shown with its file, its line and the nearest name."""

import re

import pytest

from support import QUICK, assert_passed, assert_refused

SPEC = """\
op: scaled
dtypes: [float]
inputs:
  x: {shape: [rows..., width]}
attributes:
  scale: {default: 1.0, range: [0.0, 2.0]}
  axis: {default: 0, axis_of: x}
require:
  - width >= 1
reference: |
  y = np.abs(x)
  return y * scale
tolerance: {ulp: 4}
gradient: [x]
in_place: [x]
examples:
  - inputs: {x: [1]}
    attributes: {scale: 2}
    outputs: [[2]]
"""


def test_the_unchanged_spec_loads(lab):
    assert lab.command("show", lab.write("scaled.yaml", SPEC)).status == 0


@pytest.mark.parametrize(
    ("right", "wrong", "line", "phrase"),
    [
        ("op: scaled", "op: 2 scaled", 1, "name"),
        ("[float]", "[flaot32]", 2, "'float32'"),
        ("shape:", "shpae:", 4, "'shape'"),
        ("[0.0, 2.0]", "[2.0, 0.0]", 6, "low end"),
        ("[0.0, 2.0]", "[0.0]", 6, "[low, high]"),
        ("axis_of: x", "axis_of: xx", 7, "'x'"),
        ("width >= 1", "widht >= 1", 9, "'width'"),
        ("width >= 1", "width >=", 9, "syntax"),
        ("np.abs", "np.absolut", 11, "'absolute'"),
        ("np.abs", "special.erff", 11, "'erf'"),
        ("y * scale", "y * scael", 12, "'scale'"),
        ("tolerance", "tolerence", 13, "'tolerance'"),
        ("{ulp: 4}", "{ulps: 4}", 13, "'ulp'"),
        ("{ulp: 4}", "{ulp: -4}", 13, "0"),
        ("{ulp: 4}", "tight", 13, "exact"),
        ("gradient: [x]", "gradient: [xx]", 14, "'x'"),
        ("in_place: [x]", "in_place: [xx]", 15, "'x'"),
        ("in_place: [x]", "gradient: [x]", 15, "repeated"),
        ("in_place: [x]", "\tin_place: [x]", 15, ""),
        ("{scale: 2}", "{scael: 2}", 18, "'scale'"),
    ],
)
def test_a_mistake_is_pointed_at(lab, right, wrong, line, phrase):
    path = lab.write("scaled.yaml", SPEC.replace(right, wrong))
    assert_refused(lab.command("show", path), f"scaled.yaml:{line}:", phrase)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("", "mapping"),
        ("- op: scaled", "mapping"),
        ("op: scaled\ninputs: {x: {}}\nreference: x", "'dtypes' is missing"),
        ("op: scaled\ndtypes: [float32]\ninputs: {x: {}}", "tolerance"),
        ("op: !!python/name:os.getcwd", "tag"),
    ],
)
def test_a_file_that_is_no_spec_is_refused(lab, text, phrase):
    assert_refused(lab.command("show", lab.write("scaled.yaml", text)), "scaled.yaml", phrase)


def test_two_files_of_one_folder_may_not_define_the_same_operator(lab):
    lab.write("specs/a.yaml", SPEC)
    lab.write("specs/b.yaml", SPEC)
    assert_refused(lab.command("list", "--specs", "specs"), "a.yaml", "b.yaml")


def test_a_fault_of_the_spec_is_never_blamed_on_the_backend(lab):
    body = SPEC.partition("\n")[2]
    specs = {
        "wrong_example": body.replace("[[2]]", "[[3]]"),
        "raising_reference": body.replace("np.abs(x)", "np.abs(x).reshape(1)"),
    }
    kernels = "def wrong_example(x, scale, axis): return abs(x) * scale\nraising_reference = wrong_example"
    verdicts = lab.run(lab.kernels(kernels), specs, checks=["reference"])
    assert [result.status for result in verdicts.report.results] == ["error", "error"]
    assert "examples.0" in verdicts.of("wrong_example").failure.message
    assert "raising_reference.yaml" in verdicts.of("raising_reference").failure.message
    assert verdicts.report.exit_status == 1


def places(finished):
    """The line and key of each mistake."""
    assert finished.status == 2, finished
    return [(int(line), key) for line, key in re.findall(r"yaml:(\d+): (\S+)", finished.err)]


MANY = """\
op: many
dtypes: [flaot32, float64, itn8]
inputs:
  x: {shpae: [rows..., width], range: [2, 1]}
  w: {shape: [width], range: [0, x.shape[0]]}
attributes:
  scale: {default: 1.0, range: [0.0]}
  axis: {default: 0, axis_of: xx}
require:
  - width >=
  - widht >= 1
  - rows == ()
reference: |
  y = np.absolut(x)
  return y * scael
in_place: [x]
in_place: [x, ww]
examples:
  - inputs: {x: [[1], [2, 3]]}
  - inputs: {x: [one]}
    attributes: {axes: 0}
"""


def test_all_of_a_files_mistakes_are_told_at_once_and_no_others(lab):
    assert places(lab.command("show", lab.write("many.yaml", MANY))) == [
        *((2, "dtypes.0:"), (2, "dtypes.2:"), (4, "inputs.x.shpae:"), (4, "inputs.x.range:"), (5, "YAML")),
        *((7, "attributes.scale.range:"), (8, "attributes.axis.axis_of:")),
        *((10, "require.0:"), (11, "require.1:"), (14, "reference:"), (15, "reference:")),
        *((17, "in_place:"), (17, "in_place.1:")),
        *((19, "examples.0.inputs.x:"), (20, "examples.1.inputs.x:"), (21, "examples.1.attributes.axes:")),
    ]


def test_all_of_a_profiles_mistakes_are_told_at_once(lab):
    profile = """
    workers: 0
    limits:
      *: {layouts: [contigous]}
      softmax: {require: [z.ndim == 2]}
    precision: {matmul: tf23}
    known:
      - {op: relu}
      - {op: relu, reason: slow, and wrong}
    workers: 1.5
    """
    backend = lab.kernels("def relu(x): return x", profile=profile)
    finished = lab.command("run", "--backend", backend, "--op", "relu", *QUICK)
    assert [line for line, _ in places(finished)] == [3, 3, 4, 5, 7, 8, 9, 9]
    for phrase in ('write "*": {', "'contiguous'", "'z'", "'tf32'", "'reason' is missing", "holds a comma"):
        assert phrase in finished.err


@pytest.mark.parametrize("door", ["command", "pytest"])
def test_the_mistakes_of_all_files_are_told_through_each_door(lab, door):
    lab.write("specs/many.yaml", MANY)
    lab.write("specs/misspelt.yml", SPEC.replace("op:", "opp:"))
    for name in ("one", "same"):
        lab.write(f"specs/{name}.yaml", SPEC)
    if door == "command":
        finished = lab.command("run", "--specs", "specs")
    else:
        finished = lab.python("-m", "pytest", "-p", "opconform.pytest_plugin", "specs")
    text = finished.out + finished.err
    assert finished.status == 2
    assert "Traceback" not in text
    for phrase in (
        "many.yaml:2:",
        "many.yaml:21:",
        "same.yaml:1: op: ",
        "misspelt.yml:1: opp: unknown key 'opp'; did you mean 'op'?",
    ):
        assert phrase in text


@pytest.mark.parametrize("key", ["opp", "Op", "name", "operator", "kernel"])
def test_a_misspelt_op_is_not_skipped(lab, key):
    lab.spec("fine")
    lab.write("specs/scaled.yaml", SPEC.replace("op:", f"{key}:"))
    finished = lab.command("list", "--specs", "specs")
    assert (1, f"{key}:") in places(finished)
    assert "'op'" in finished.err


def test_other_yaml_may_lie_beside_specs(lab):
    lab.spec("fine")
    lab.write("specs/base.yaml", SPEC.partition("\n")[2])
    lab.write("specs/action.yml", "name: build\ndescription: Builds.\ninputs: {a: {}}\noutputs: {}\nruns: {}")
    lab.write("specs/chart.yaml", "known:\n  - op: {{ not yaml")
    assert lab.command("list", "--specs", "specs", "--op", "fine").status == 0


@pytest.mark.parametrize(
    ("right", "wrong", "phrase"),
    [
        ("[0.0, 2.0]", "[0, x.shape[0] - 1]", 'write scale: {default: 1.0, range: [0, "x.shape[0] - 1"]}'),
        ("[0.0, 2.0]", "[0, min(2, x.shape[0])]", '[0, "min(2, x.shape[0])"]'),
        ("[rows..., width]", "[*rows, width]", '["*rows", width]'),
        ("[float]", "[float]\nsummary: Scales: that is all", 'write summary: "Scales: that is all"'),
        ("default: 1.0, range: [0.0, 2.0]", "default: no", 'write "no" in quotes, or false'),
        ("default: 1.0, range: [0.0, 2.0]", "choices: [on, off]", 'write "on" in quotes, or true'),
        ("[0.0, 2.0]", "[0.0, None]", "inf"),
        ("[0.0, 2.0]", "[inf, 0]", "low end"),
        ("default: 0, axis_of: x", "default: (1, n), axis_of: x", "[1, 1]"),
        ("{ulp: 4}", "{fp32: exact, float32: exact}", "the same dtype"),
        ("{ulp: 4}", "{flaot32: exact}", "'float32'"),
        ("{ulp: 4}", "{float32: 1e-5}", "tolerance.float32: expected exact"),
        ("np.abs(x)", "sqrt(x)", "np.sqrt"),
        ("  axis:", "  lambda:", "keyword"),
        ("[float]", "[float]\npath: here", "unknown key"),
        ("[float]", "[float]\nsizes: {width: [0, 2.5]}", "whole number"),
        ("[float]", "[float]\nintended: {gradeint: why}", "'gradient'"),
        ("shape: [", "shape:[", "write x: {shape: [rows..., width]}"),
        ("tolerance: {", "tolerance:{", "write tolerance: {ulp: 4}"),
        ("{ulp: 4}", "{ulp:4}", "write tolerance: {ulp: 4}"),
        ("dtypes: ", "dtypes:\xa0", "no-break space"),
        ("op: scaled", "```yaml\nop: scaled", "Markdown"),
        ("width >= 1", "! width == 0", "`not`"),
        ("width >= 1", "width >= 1 && width < 9", "`and`"),
        ("width >= 1", "width = 1", "=="),
        ("width >= 1", "x.shpae[0] >= 1", "did you mean 'shape'?"),
        ("rows...", "rows..", "name..."),
        ("reference: |", "reference: >", "write | after the key"),
        ("y = np.abs(x)\n  return", "def scaled(y):\n    return", "never calls it"),
        ("y = np.abs(x)", "from numpy import *", "scaled.yaml:11: reference: import *"),
        ("{default: 1.0, range: [0.0, 2.0]}", "1.0", "its keys may be range, choices"),
        ("default: 0, axis_of", "default: last, axis_of", "whole number"),
        ("inputs: {x: [1]}", "shapes: {x: [-1]}", "not a size"),
        ("inputs: {x: [1]}", "sizes: {width: [2, 3]}", "one size"),
    ],
)
def test_where_the_intent_is_not_plain_the_message_mends_it(lab, right, wrong, phrase):
    assert_refused(lab.command("show", lab.write("scaled.yaml", SPEC.replace(right, wrong))), phrase)


@pytest.mark.parametrize(
    ("right", "wrong", "place", "phrase"),
    [
        ("width >= 1", "width >= 1 and width < 0", (9, "require.0:"), "no case meets"),
        ("width >= 1", "width >= 2", (17, "examples.0:"), "does not meet `require`"),
        ("width]}", "width, x.size]}", (4, "inputs.x:"), "depends on itself"),
        ("width]}", "width], range: [0, rows]}", (4, "inputs.x:"), "cannot be drawn"),
        ("[0.0, 2.0]", "[0.0, 1 / (width - width)]", (6, "attributes.scale.range:"), "ZeroDivisionError"),
    ],
)
def test_a_mistake_that_only_drawing_shows_is_pointed_at(lab, right, wrong, place, phrase):
    text = SPEC.replace(right, wrong).replace("default: 1.0, ", "")
    finished = lab.command("lint", lab.write("scaled.yaml", text))
    assert places(finished) == [place]
    assert phrase in finished.err


def test_a_run_tells_of_each_spec_that_has_no_case(lab):
    for name in ("first", "second"):
        lab.write(f"specs/{name}.yaml", SPEC.replace("scaled", name).replace("width >= 1", "width < 0"))
    finished = lab.command("run", "--specs", "specs", "--op", "first,second")
    assert places(finished) == [(9, "require.0:")] * 2


def test_a_spec_whose_only_shape_is_large_is_no_mistake(lab):
    spec = {"big": "dtypes: [float32]\ninputs: {x: {shape: [1024, 512]}}\nreference: -x"}
    backend = lab.kernels("def big(x): return -x")
    assert_passed(lab.run(backend, spec, checks=["reference"], cases=2, max_elements=2**19).of("big"))


def test_a_misspelt_operator_in_a_profile_is_pointed_at(lab):
    profile = """
    required: [sofmax]
    limits: {softmax2: {dtypes: [float32]}, my_own: {dtypes: [float32]}}
    known:
      - {op: [exp, rleu], reason: Wrong.}
    """
    backend = lab.kernels("def relu(x): return x\nsoftmax = softmax2 = relu", profile=profile)
    finished = lab.command("run", "--backend", backend, "--op", "relu", *QUICK)
    assert places(finished) == [(1, "required.0:"), (4, "known.0.op.1:")]
    assert "did you mean 'relu'?" in finished.err
    assert places(lab.command("lint", "kernels.profile.yaml", lab.spec("softmax2"))) == places(finished)


def test_a_condition_is_pointed_at_in_the_file_that_has_it(lab):
    lab.write("_base.yaml", SPEC.replace("width >= 1", "width >= 1\n  - width < a"))
    derived = lab.write("derived.yaml", "extends: _base.yaml\nrequire:\n  - width < b\n  - width < 9")
    finished = lab.command("show", derived)
    assert "_base.yaml:10: require.1: undefined name 'a'" in finished.err
    assert "derived.yaml:3: require.0: undefined name 'b'" in finished.err


def test_text_in_another_encoding_is_refused_with_its_line(lab):
    (lab.folder / "scaled.yaml").write_bytes(SPEC.replace("[float]", "[float]  # é").encode("cp1252"))
    assert_refused(lab.command("show", "scaled.yaml"), "scaled.yaml:2:", "UTF-8")
