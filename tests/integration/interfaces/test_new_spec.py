"""`opconform new spec`."""

import json
import re
import shlex
from urllib.request import urlopen

import jsonschema
import pytest
import yaml

from support import QUICK, assert_refused


@pytest.mark.parametrize(
    ("name", "file"), [("my_op", "my_op.yaml"), ("my specs/my-op.yml", "my specs/my-op.yml")]
)
def test_the_commands_that_it_prints_pass(lab, name, file):
    _, lint, run = lab.command("new", "spec", name).out.splitlines()
    assert (lab.folder / file).is_file()
    assert lab.command(*shlex.split(lint)[1:]).out == "No finding in 1 spec\n"
    assert (
        lab.command(*shlex.split(run)[1:], *QUICK).status == 5
    )  # only a composite result, until a kernel exists
    assert {(r["op"], r["status"]) for r in lab.report()["results"]} >= {("my_op", "passed")}


def test_its_commented_keys_are_valid(lab):
    lab.command("new", "spec", "my_op")
    text = re.sub(r"(?m)^( *)# (\w+: [\[{])", r"\1\2", (lab.folder / "my_op.yaml").read_text())
    assert "bias?, indices" in lab.command("show", lab.write("my_op.yaml", text)).out


@pytest.mark.parametrize(("kind", "file"), [("spec", "mine.yaml"), ("backend", "mine/kernels.profile.yaml")])
def test_an_editor_finds_the_schema_offline(lab, kind, file):
    lab.command("new", kind, "mine")
    text = (lab.folder / file).read_text()
    with urlopen(re.match(r"# yaml-language-server: \$schema=(file:\S+)\n", text)[1]) as schema:
        jsonschema.validate(yaml.safe_load(text), json.load(schema))


@pytest.mark.parametrize(
    ("name", "phrase"), [("mine", "overwrite"), ("relu", "shipped"), ("2x", "cannot name")]
)
def test_a_name_that_will_not_do_is_refused(lab, name, phrase):
    mine = lab.write("mine.yaml", "mine")
    assert_refused(lab.command("new", "spec", name), phrase)
    assert (list(lab.folder.iterdir()), mine.read_text()) == ([mine], "mine")
