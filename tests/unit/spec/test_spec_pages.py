"""The pages on specs and profiles are complete, and their commands do what they show."""

import re
import shlex

import pytest

from opconform.backend.profile import Known, Limit, Profile
from opconform.spec import limits
from opconform.spec.example import Invalid
from opconform.spec.fields import Tolerance
from opconform.spec.operator import Attribute, Gradient, Input, Operator, Output
from support import PROJECT_ROOT

DOCS = PROJECT_ROOT / "docs"


def section(page, heading):
    return re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^## |\Z)", (DOCS / page).read_text("utf-8"))[1]


@pytest.mark.parametrize(
    ("page", "statuses"), [("specs.md", [0, 0, 0, 0]), ("spec-reference.md", [2])], ids=["guide", "reference"]
)
def test_a_reader_who_follows_the_page_sees_what_it_shows(lab, page, statuses):
    seen = []
    for language, block in re.findall(r"(?s)```(\w+)\n(.*?)```", (DOCS / page).read_text("utf-8")):
        if language != "console":
            lab.write("kernels.py" if language == "python" else block.split()[1] + ".yaml", block)
        for command, shown in re.findall(r"(?m)^\$ opconform (.*)\n((?:[^$].*\n)*)", block):
            finished = lab.command(*shlex.split(command))
            seen.append(finished.status)
            assert (finished.out + finished.err).startswith(shown)
    assert seen == statuses


@pytest.mark.parametrize(
    ("page", "heading", "model"),
    [
        ("spec-reference.md", "The spec", Operator),
        ("spec-reference.md", "An input", Input),
        ("spec-reference.md", "An attribute", Attribute),
        ("spec-reference.md", "An output", Output),
        ("spec-reference.md", "A tolerance", Tolerance),
        ("spec-reference.md", "The gradient", Gradient),
        ("spec-reference.md", "An example", Invalid),
        ("profiles.md", "Profiles", Profile),
        ("profiles.md", "Limits", Limit),
        ("profiles.md", "Known failures", Known),
    ],
)
def test_a_table_has_each_key_and_no_other(page, heading, model):
    first_cells = re.findall(r"(?m)^\| (`.*?`) \|", section(page, heading))
    assert set(re.findall(r"\w+", " ".join(first_cells))) == model.file_keys()


def test_the_stated_limits_are_the_real_ones():
    stated = re.findall(r"(?m)\| ([\d,]+) \|$", section("spec-reference.md", "Limits"))
    assert stated == [f"{value:,}" for name, value in vars(limits).items() if name.startswith("MAX_")]


def test_the_profile_has_no_mistake(lab):
    lab.write("kernels.profile.yaml", section("profiles.md", "Profiles").split("```")[1].removeprefix("yaml"))
    assert lab.command("lint", "kernels.profile.yaml").out == "No mistake in kernels.profile.yaml\n"
