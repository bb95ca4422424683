"""`opconform new`, and the page that starts from it."""

import pytest

from sdk_support import follow, shell_blocks, statuses
from support import PROJECT_ROOT, QUICK, assert_refused

PAGE = PROJECT_ROOT / "docs" / "new-backend.md"


def test_the_page_works_command_by_command(tmp_path):
    printed = follow(shell_blocks(PAGE.read_text()), tmp_path)
    assert "relu float32 reference: y" in printed
    assert statuses(tmp_path / "mine") == {("rms_norm", "float32", "reference"): "passed"}
    native = statuses(tmp_path / "native")
    assert set(native.values()) == {"passed"}
    assert {("leaky_relu", "float64", "gradient"), ("softmax", "float32", "reference")} <= native.keys()

    follow(["pytest -q --op softmax --dtype float32 --budget quick\n"], tmp_path / "native")
    assert statuses(tmp_path / "native")["softmax", "float32", "reference"] == "passed"
    assert "required: [leaky_relu" in (tmp_path / "native/reports/report.json").read_text()


@pytest.mark.parametrize("kind", ["backend", "plugin"])
def test_it_overwrites_nothing(lab, kind):
    mine = lab.write("project/pytest.ini", "mine")
    assert_refused(lab.command("new", kind, "project"), "pytest.ini")
    assert list(mine.parent.iterdir()) == [mine]
    assert mine.read_text() == "mine"


def test_it_writes_beside_other_files_and_quotes_the_name(lab):
    lab.write("my {{ kernels }}/notes.txt", "mine")
    finished = lab.command("new", "backend", "my {{ kernels }}")
    assert "cd 'my {{ kernels }}'" in finished.out
    assert (lab.folder / "my {{ kernels }}/README.md").read_text().startswith("# my {{ kernels }}\n")


@pytest.mark.parametrize(("name", "phrase"), [("file", "cannot write in file"), ("", "empty")])
def test_a_name_that_can_be_no_folder_is_refused(lab, name, phrase):
    lab.write("file", "mine")
    assert_refused(lab.command("new", "backend", name), phrase)


def test_a_mistaken_signature_fails_alone_and_a_near_name_is_noted(lab):
    lab.command("new", "backend", ".")
    with (lab.folder / "kernels.py").open("a") as kernels:
        kernels.write("def relu(x, y): ...\ndef sigmiod(x): ...\n")
    finished = lab.command(
        "run", "--backend", "kernels.py", "--op", "relu,softmax", "--check", "reference", *QUICK
    )
    assert finished.status == 1
    assert list(statuses(lab.folder).values()) == ["failed", "passed"]
    for advice in ("expected relu(x)", "Expected sigmoid(x)"):
        assert advice in finished.err  # before the jobs start
        assert advice in finished.out
