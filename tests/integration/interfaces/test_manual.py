"""The manual holds together, and its examples work as they are written."""

import re

import pytest

import opconform
from opconform.cli.commands import COMMANDS
from sdk_support import follow, shell_blocks, statuses
from support import PROJECT_ROOT

PAGES = [
    PROJECT_ROOT / "README.md",
    PROJECT_ROOT / "CHANGELOG.md",
    PROJECT_ROOT / "examples/README.md",
    *PROJECT_ROOT.glob("docs/*.md"),
]


def text(name):
    return (PROJECT_ROOT / name).read_text("utf-8")


def first_block(page, language):
    return re.search(rf"```{language}\n(.*?)```", text(page), re.DOTALL)[1]


def prose(page):
    return re.sub(r"```.*?```|`.*?`", "", text(page), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", text(page))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(PROJECT_ROOT)))
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_links_every_page():
    assert [
        page.name for page in PROJECT_ROOT.glob("docs/*.md") if f"(docs/{page.name}" not in text("README.md")
    ] == []


def test_the_reference_names_every_command():
    table = text("docs/running.md").split("| option of")[0]
    assert [name for name in COMMANDS if not re.search(rf"`(opconform )?{name}\b", table)] == []


def test_the_page_on_ci_works_command_by_command(tmp_path):
    on_one_machine = text("docs/ci.md").split("## xdist gateways")[0]
    printed = follow(shell_blocks(on_one_machine), tmp_path)
    assert "negative float32 reference" in printed
    found = statuses(tmp_path)
    assert (found["log1p", "float64", "reference"], found["negative", "float32", "reference"]) == (
        "known",
        "passed",
    )


def test_the_migrated_tests_pass(tmp_path):
    (tmp_path / "test_it.py").write_text(first_block("docs/migrating.md", "python"))
    assert "2 passed" in follow(["pytest -q\n"], tmp_path)


def test_the_spec_runs(tmp_path):
    (tmp_path / "spec.yaml").write_text(first_block("README.md", "yaml"))
    assert opconform.run(specs=tmp_path / "spec.yaml", ops="relu", budget="quick").exit_status == 0


def test_the_backend_passes_under_the_profile(tmp_path):
    (tmp_path / "kernels.py").write_text(first_block("docs/backends.md", "python"))
    (tmp_path / "kernels.profile.yaml").write_text(first_block("docs/backends.md", "yaml"))
    report = opconform.run(tmp_path / "kernels.py", ops="softmax", budget="quick")
    assert (report.exit_status, report.required) == (0, ["softmax"])


def test_the_python_example_runs():
    names = {}
    exec(first_block("docs/running.md", "python"), names)
    assert names["sizes"].tolist() == [3, 3]
