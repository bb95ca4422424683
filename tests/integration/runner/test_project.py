"""A project's default options, and rerunning what failed."""

import pytest

from opconform.runner.project import with_project_defaults
from support import assert_refused

PYPROJECT = """
[tool.opconform]
backend = "src/kernels.py"
profile = "src/strict.yaml"
op = ["relu", "negative"]
dtypes = "f32,f64"
budget = "quick"
max-elements = 64
n = 1
"""
KERNELS = """
def relu(x): return np.maximum(x, 0)
def negative(x): return x.copy() if x.dtype == np.float64 else -x
"""


@pytest.fixture
def project(lab):
    lab.write("pyproject.toml", PYPROJECT)
    lab.write("src/strict.yaml", "required: relu")
    lab.kernels(KERNELS, "src/kernels")
    return lab


def jobs(report):
    return {(result["op"], result["dtype"]) for result in report["results"]}


def test_defaults_apply_and_only_what_failed_is_rerun(project):
    assert project.command("run", "--seed", 5).status == 1
    assert (len(jobs(project.report())), project.report()["options"]["max_elements"]) == (4, 64)
    project.kernels("def negative(x): return -x", "src/kernels")
    assert project.command("run", "--lf").status == 0
    assert (jobs(project.report()), project.report()["seed"]) == ({("negative", "float64")}, 5)


def test_a_rerun_does_not_pass_on_another_backend_by_default(lab):
    lab.kernels(KERNELS)
    assert_refused(lab.command("run", "--lf"), "reports")
    lab.command("run", "--backend", "kernels.py", "--op", "relu", "--dtype", "f32", "--cases", 2, "-n", 1)
    assert_refused(lab.command("run", "--lf"), "--backend kernels.py")


def test_paths_count_from_the_project(project, monkeypatch):
    monkeypatch.chdir("src")
    given = {"backend": None, "profile": None, "budget": "thorough"}
    assert with_project_defaults(given) == given | {"backend": "kernels.py", "profile": "strict.yaml"}


@pytest.mark.parametrize(
    ("nested", "budget"),
    [
        ("[tool.ruff]", "quick"),
        ("[project]\ndependencies = ['opconform']", "quick"),
        ("not TOML", "quick"),
        ("[tool.opconform]", None),
    ],
)
def test_defaults_come_from_the_nearest_file_with_the_table(project, monkeypatch, nested, budget):
    project.write("src/pyproject.toml", nested)
    monkeypatch.chdir("src")
    assert with_project_defaults({"budget": None}) == {"budget": budget}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_mark_is_ignored(project, encoding):
    options = dict.fromkeys(("backend", "budget", "ops"))
    expected = with_project_defaults(options)
    (project.folder / "pyproject.toml").write_text(PYPROJECT, encoding)
    assert with_project_defaults(options) == expected


def test_the_projects_profile_is_not_for_another_backend(project):
    assert with_project_defaults({"backend": "numpy", "profile": None})["profile"] is None


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("budgte = 'quick'", "'budget'"),
        ("cases = 0", "above 0"),
        ("deterministic = 'no'", "true"),
        ("x", "line"),
    ],
)
def test_a_mistake_names_the_file(lab, line, phrase):
    lab.write("pyproject.toml", f"[tool.opconform]\n{line}\n")
    assert_refused(lab.command("run"), "pyproject.toml", phrase)


def test_pytest_takes_the_defaults_and_other_tests_leave_the_report_alone(project):
    pytest_ = ("-m", "pytest", "-p", "opconform.pytest_plugin", "-p", "no:hypothesispytest")
    project.spec("relu", "dtypes: float32\ninputs: {x: {range: [1, 2]}}\nreference: x")
    assert project.python(*pytest_, "specs").status == 0
    report = project.report()
    assert report["backend"]["name"] == "src/kernels.py"
    assert project.python(*pytest_, project.write("test_other.py", "def test_other(): pass")).status == 0
    assert project.report() == report
