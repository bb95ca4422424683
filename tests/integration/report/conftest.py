import io
import shutil

import pytest

from opconform.report.terminal import print_summary
from opconform.results import BackendInfo, Failure, Profile, Report, Result, Severity, Status
from support import PROJECT_ROOT


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "TTY_INTERACTIVE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture
def make_report():
    def make(*results, backend=None, **fields):
        return Report(backend or BackendInfo("kernels.py"), 0, 4.2, list(results), **fields)

    return make


@pytest.fixture
def mixed_report(make_report):
    """A result of every status."""
    wrong = Failure(
        "y[8] = 7.0, expected 1.0 ± 6e-07, for x[8] = 0.0",
        [[9]],
        "cases/exp-float32-reference.npz",
        severity=Severity.WRONG,
        code="value",
    )
    reason = "The denominator is summed in float16."
    known = Failure("y[0] = inf, expected 0.5", reason=reason, severity=Severity.EDGE, code="value")
    crash = Failure("SIGSEGV", output="tile 3\n", kind="crash", severity=Severity.CRASH, code="crash")
    return make_report(
        Result("exp", "float32", "reference", Status.FAILED, cases=37, worst=5310.4, failure=wrong),
        Result(
            "exp", "float32", "gradient", Status.PASSED, cases=20, declined=3, elements=181204, worst=0.25
        ),
        Result("exp", "float64", "reference", Status.PASSED, cases=40),
        Result("exp", "float64", "in_place", Status.UNSUPPORTED, notes=["it has no out parameter"]),
        Result("gelu", "float32", "reference", Status.PASSED, composite=True, cases=3),
        Result("matmul", "float32", "reference", Status.CRASHED, failure=crash),
        Result("softmax", "float16", "reference", Status.KNOWN, failure=known),
        Result("sum", "float16", "reference", Status.INCONCLUSIVE),
        Result("tanh", "float32", "reference", Status.ERROR, failure=Failure("the reference raised")),
        Result("topk", "int32", "reference", Status.UNSUPPORTED),
        backend=BackendInfo(
            "kernels.py", Profile("kernels.profile.yaml", "workers: 1\n"), ["built with -O2"]
        ),
        saved_cases={wrong.case_file: b"the case"},
    )


@pytest.fixture
def summary_of():
    def summarise(report, path=None):
        file = io.StringIO()
        print_summary(report, path, file)
        return file.getvalue()

    return summarise


@pytest.fixture
def format_1(tmp_path):
    """A copy of a report that the first release wrote. The original is never to be written again."""
    return shutil.copytree(PROJECT_ROOT / "tests/fixtures/format_1", tmp_path / "format_1")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def browse(browser):
    """Opens a file offline. The test fails if a page raises, shows a prompt or asks for anything more."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    mishaps = []

    def open_page(path, address=""):
        page, url = context.new_page(), path.resolve().as_uri()
        page.on("pageerror", mishaps.append)
        page.on("dialog", lambda prompt: (mishaps.append(prompt), prompt.dismiss()))
        page.on("request", lambda request: request.url.startswith(url) or mishaps.append(request))
        page.goto(url + address)
        return page

    yield open_page
    context.close()
    assert not mishaps
