"""report.html and the comparison, in Chromium."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from opconform.dtypes import DTYPES
from opconform.report import write_report
from opconform.report.folder import write_comparison
from opconform.results import CHECKS, BackendInfo, Failure, Result, Severity, Status


def shown_operators(page):
    return page.locator("#matrix tbody tr:visible th").all_inner_texts()


@pytest.fixture
def page(mixed_report, tmp_path, browse):
    return browse(write_report(replace(mixed_report, catalogue_size=270), tmp_path))


def test_the_first_screen_has_the_verdict(page):
    for fact in ("Does not conform", "kernels.profile.yaml", "standard", "3 of 7 operators", "has 270"):
        expect(page.locator("header").get_by_text(fact)).to_be_in_viewport()


def test_failures_come_first_and_colour_is_not_the_only_signal(page):
    assert page.locator("#matrix a").all_inner_texts() == ["C", "F", "ok", "E", "K", "ok*", "?", "-"]


def test_search_and_filters(page):
    page.fill("#search", "MAX, su")
    assert shown_operators(page) == ["softmax", "sum"]
    expect(page.locator("#failures")).to_be_hidden()
    page.fill("#search", "")
    page.select_option("#show", "crashed")
    assert shown_operators(page) == ["matmul"]
    page.select_option("#show", "attention")
    page.select_option("#dtype", "float32")
    assert shown_operators(page) == ["matmul", "exp", "tanh"]
    page.select_option("#dtype", "float64")
    expect(page.locator("#no-match")).to_be_visible()


def test_a_cell_opens_its_checks_and_closes_again(page):
    for _ in range(2):
        page.click("#matrix a.failed")
        for fact in ("gradient", "181,204", "25%", "5310×", "y[8] = 7.0", "(9,)", "opconform replay"):
            expect(page.locator("dialog[open]")).to_contain_text(fact)
        page.click("dialog nav a.passed")
        expect(page.locator("dialog[open]")).to_contain_text("it has no out parameter")
        page.keyboard.press("Escape")
        page.wait_for_url("**/report.html")


def test_second_search_word_narrows(page):
    page.fill("#search", "m")
    assert shown_operators(page) == ["matmul", "softmax", "sum"]
    page.fill("#search", "m s")
    assert shown_operators(page) == ["softmax", "sum"]
    page.fill("#search", "m f32, gelu")
    assert shown_operators(page) == ["matmul", "gelu"]


def test_status_filter_matches_the_displayed_cells(page):
    for status in page.locator("#show option").all_inner_texts()[2:]:
        page.select_option("#show", "all")
        expected = page.locator(f"#matrix tbody tr:has(a.{status}) th").all_inner_texts()
        page.select_option("#show", status)
        assert shown_operators(page) == expected != []
        assert page.locator(f"#matrix a:visible:not(.dimmed, .{status})").count() == 0


def test_filters_persist_in_the_url(page):
    page.fill("#search", "e x")
    page.select_option("#show", "failed")
    page.select_option("#dtype", "float32")
    filtered_url = page.url
    page.click("#to-failures")
    page.click("#matrix a.failed")
    expect(page.locator("dialog")).to_be_visible()
    page.reload()
    expect(page.locator("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    page.wait_for_url(filtered_url)
    assert (shown_operators(page), page.input_value("#search")) == (["exp"], "e x")
    page.evaluate("location.hash = 'status=known&dtype=absent'")
    expect(page.locator("#matrix tbody tr:visible th")).to_have_text(["softmax"])


def test_arrow_keys_move_between_cells(page):
    page.focus("#dtype")
    for key, expected in [
        ("Tab", "matmul float32"),
        ("ArrowUp", "matmul float32"),
        ("ArrowDown", "exp float32"),
        ("ArrowRight", "exp float64"),
        ("ArrowLeft", "exp float32"),
        ("ArrowDown", "tanh float32"),
        ("ArrowDown", "gelu float32"),
    ]:
        page.keyboard.press(key)
        assert page.evaluate("document.activeElement.title").startswith(expected), key
    page.keyboard.press("Enter")
    expect(page.locator("#job-title")).to_have_text("gelu float32")


def test_panel_defines_its_terms_and_the_replay_directory(page):
    page.click("#matrix a.failed")
    page.click("dialog .glossary summary")
    defined = set(page.locator("dialog .glossary dt").all_inner_texts())
    assert defined >= {*page.locator("dialog .checks th").all_inner_texts()[2:], *CHECKS, *Severity}
    expect(page.locator("dialog")).to_contain_text("in the directory where the run started")


def test_panel_opens_at_the_clicked_run_check_and_failure(make_report, tmp_path, browse):
    first, second = (Failure(name, output="line\n" * 20, code="value") for name in ("first", "second"))
    results = [
        Result("exp", "float32", check, Status.FAILED, failure=first, other_failures=[second])
        for check in ("reference", "gradient")
    ]
    page = browse(write_comparison([(make_report(*results), tmp_path)] * 2, tmp_path))
    page.set_viewport_size({"width": 400, "height": 700})
    page.locator("#failures h3 a").last.click()
    expect(page.locator("dialog article").last).to_be_in_viewport()
    expect(page.locator("dialog article").last).to_contain_class("target")
    for run_index in (0, 1):
        page.keyboard.press("Escape")
        page.wait_for_url("**/comparison.html")
        page.locator("#matrix a.cell").nth(run_index).click()
        expect(page.locator("dialog section > h3").nth(run_index)).to_be_in_viewport()
        expect(page.locator("dialog section > h3").nth(1 - run_index)).not_to_be_in_viewport()


def test_phone_shows_unchecked_elements_and_property_passes(make_report, tmp_path, browse):
    report = make_report(
        Result("attention", "float16", "reference", Status.PASSED, cases=9, elements=23, unjudged=77),
        Result("rand", "float16", "reference", Status.PASSED, cases=9, property_cases=9, worst=0.0),
    )
    page = browse(write_report(report, tmp_path))
    page.set_viewport_size({"width": 360, "height": 640})
    expect(page.locator("header").get_by_text("77% of elements")).to_be_in_viewport(ratio=1)
    for op, expected in [("attention", "77% of its elements"), ("rand", "against the spec's properties")]:
        page.evaluate(f"location.hash = '{op}.float16'")
        expect(page.locator("dialog .checks").get_by_text(expected)).to_be_in_viewport(ratio=1)
    assert page.locator("dialog tr[data-check] td").nth(4).text_content() == "by properties"


def test_a_narrow_screen_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.click("#matrix a.failed")
    expect(page.locator("dialog")).to_be_visible()
    for element in ("html", "dialog"):
        assert page.locator(element).evaluate("each => each.scrollWidth - each.clientWidth") == 0


def test_a_report_of_nothing_opens(make_report, tmp_path, browse):
    assert browse(write_report(make_report(), tmp_path)).inner_text("h1") == "Nothing was judged"


def test_a_large_report_draws_only_what_is_looked_at(make_report, tmp_path, browse):
    results = [
        Result(f"op{n}", dtype, check, Status.FAILED, failure=Failure("wrong"))
        for n in range(270)
        for dtype in list(DTYPES)[:11]
        for check in ("reference", "gradient", "invalid")
    ]
    page = browse(write_report(make_report(*results), tmp_path))
    assert page.locator("*").count() < len(results)
    page.click("#failures .more")
    assert page.locator("#failures article").count() == 200


def test_reports_side_by_side(lab, mixed_report, browse):
    mended = [Result("exp", "float32", "reference", Status.PASSED), *mixed_report.results[1:]]
    backend = BackendInfo("torch", versions={"torch": "2.13"}, device="cuda:0")
    write_report(mixed_report, lab.folder / "a")
    write_report(replace(mixed_report, results=mended, backend=backend), lab.folder / "b")
    assert lab.command("report", "a", "b", "--out", "both").out == "both/comparison.html\n"

    table = (lab.folder / "both/comparison.md").read_text()
    for fact in (
        "| `exp` | `ok 1` `F f32 (wrong)` | `ok 2` |",
        "| `topk` | `-` | `-` |",
        "`torch 2.13 on cuda:0`",
    ):
        assert fact in table

    page = browse(lab.folder / "both/comparison.html")
    assert page.locator("#matrix thead th").all_inner_texts() == ["operator", "kernels.py", "torch"]
    page.select_option("#show", "differing")
    assert shown_operators(page) == ["exp"]
    page.click("#matrix a.cell.failed")
    expect(page.locator("dialog section h3")).to_have_text(["kernels.py", "torch"])
    assert (lab.folder / "both" / page.get_attribute("dialog .hint a", "href")).read_bytes() == b"the case"


def test_two_runs_of_one_backend_are_told_apart(lab, mixed_report):
    for name in ("old", "new"):
        write_report(mixed_report, lab.folder / name)
    lab.command("report", "old", "new")
    assert "`kernels.py (old)` | `kernels.py (new)`" in (lab.folder / "reports/comparison.md").read_text()
