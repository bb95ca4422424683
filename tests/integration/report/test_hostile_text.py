"""Whatever a backend or a spec says stays text."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from opconform.report import write_report
from opconform.report.folder import write_comparison
from opconform.report.terminal import failure_lines
from opconform.results import (
    BackendInfo,
    Element,
    ErrorMap,
    ErrorPlot,
    Excerpt,
    Failure,
    Omission,
    Picture,
    Profile,
    Result,
    Status,
)

MARKUP = """</script><!--<script>alert("x")</script> [red]a[/b] | `` ``` {{ 7 }} :smile: ]]> ' &amp;"""
HOSTILE = f"{MARKUP}\n```\n# heading\r\x1b[2J\x00\x9b\ufffe\u202e\ud800"
ESCAPED = r"\x1b[2J\x00\x9b\ufffe\u202e\ud800"


@pytest.fixture
def report(make_report):
    picture = Picture(
        [Excerpt(HOSTILE, HOSTILE, [1], HOSTILE, [HOSTILE])],
        {HOSTILE: HOSTILE},
        [Element(HOSTILE, HOSTILE, HOSTILE, True)],
        ErrorMap(HOSTILE, [1], 1, (1, 1), [HOSTILE]),
        [ErrorPlot(HOSTILE, [(None, None)])],
    )
    failure = Failure(HOSTILE, [[1]], f"cases/{HOSTILE}.npz", HOSTILE, HOSTILE, picture=picture)
    replayable = Failure(HOSTILE, case_file='cases/"><script> #1.npz')
    fields = {"failure": failure, "notes": [HOSTILE], "omissions": [Omission(HOSTILE, HOSTILE, [HOSTILE])]}
    fields |= {"declined": 1, "unjudged": 1}
    backend = BackendInfo(HOSTILE, Profile(HOSTILE, HOSTILE), [HOSTILE], {HOSTILE: HOSTILE}, HOSTILE)
    return make_report(
        *(Result(HOSTILE, HOSTILE, HOSTILE, status, **fields) for status in Status),
        Result("exp", "float32", "parity", Status.FAILED, failure=replayable),
        backend=backend,
        against=backend,
        options=dict.fromkeys([HOSTILE, "accuracy", "profile", "budget"], HOSTILE)
        | {"specs": [HOSTILE], "ops": [HOSTILE]},
        versions={HOSTILE: HOSTILE},
        complete=False,
        abort_reason=HOSTILE,
        pending=[(HOSTILE, HOSTILE)],
        required=[f"{HOSTILE}2"],
        saved_cases={failure.case_file: b"", replayable.case_file: b""},
    )


@pytest.fixture
def read(report, tmp_path):
    write_report(report, tmp_path)
    return lambda name: (tmp_path / name).read_bytes().decode()


def is_inert(text):
    return text.replace("\n", "").isprintable()


def test_json_keeps_all_but_lone_surrogates(read, report):
    expected = HOSTILE.replace("\ud800", r"\ud800")
    assert json.loads(read("report.json"))["results"][0]["failure"]["message"] == expected


def test_html(read, report, tmp_path, browse):
    assert is_inert(read("report.html"))
    for path in (tmp_path / "report.html", write_comparison([(report, tmp_path)] * 2, tmp_path)):
        page = browse(path)
        assert MARKUP in page.inner_text("header")
        assert ESCAPED in page.inner_text("#failures")
        page.locator("#matrix a").first.click()
        assert MARKUP in page.inner_text("dialog .elements")
        assert page.locator("script").count() == 2
        page.keyboard.press("Escape")
        page.locator("#matrix a").last.click()
        assert page.get_attribute("dialog .hint a", "href") == "cases/%22%3E%3Cscript%3E%20%231.npz"


@pytest.mark.parametrize("name", ["report.md", "comparison.md"])
def test_markdown(read, report, tmp_path, name):
    write_comparison([(report, tmp_path)] * 2, tmp_path)
    text = read(name)
    assert is_inert(text)
    blocks = MarkdownIt("commonmark").enable("table").parse(text)
    tokens = [token for block in blocks for token in block.children or [block]]
    prose = " ".join(token.content for token in tokens if token.type not in ("code_inline", "fence"))
    for piece in ("script", "[red]", "heading", "`", "|"):
        assert piece not in prose
    assert any(MARKUP in token.content for token in tokens if token.type == "code_inline")


def test_junit(read):
    message = ElementTree.fromstring(read("junit.xml")).find(".//failure").get("message")
    assert message == f"{MARKUP} ``` # heading {ESCAPED}"


def test_terminal(report, summary_of):
    text = summary_of(report, Path("report.html"))
    assert is_inert(text)
    for line in failure_lines(report.results):
        assert line.endswith(f": {MARKUP} ``` # heading {ESCAPED}")
        assert line in text.splitlines()
