"""A project outside the checkout adopts opconform, breaks a kernel, and mends it."""

import shlex

from playwright.sync_api import expect

KERNELS = """
    def relu(x):
        return np.where(x > 0, x, 0 * np.ones_like(x))

    def negative(x):
        return -x

    def square(x):
        return {square}
"""
RIGHT, BROKEN = "x * x", "np.where(np.abs(x) > 2, x * x * 1.001, x * x)"
PROFILE = "# Ours.\nrequired: [square]  # it ships next week\n"


def test_the_whole_way(lab, browse):
    def opconform(*arguments):
        return lab.python("-m", "opconform", *arguments)

    def run(out):
        selection = ("--op", "relu,negative,square", "--dtype", "f32", "--cases", "150")
        return opconform("run", "--backend", "kernels.py", *selection, "-n", "1", "--out", out).status

    lab.kernels(KERNELS.format(square=RIGHT), profile=PROFILE)
    assert run("reports") == 1  # relu turns NaN into 0
    assert opconform("accept").status == 0
    assert (lab.folder / "kernels.profile.yaml").read_text().startswith(PROFILE)
    assert run("baseline") == 0

    lab.kernels(KERNELS.format(square=BROKEN))
    assert run("today") == 1
    diff = opconform("diff", "baseline", "today")
    heading, *regressions, _, total = diff.out.splitlines()
    assert (diff.status, heading) == (1, f"New failures ({len(regressions)})")
    assert total.startswith(f"{len(regressions)} regression")
    assert all(" square float32 reference: " in line for line in regressions)

    page = browse(lab.folder / "today/report.html")
    assert page.inner_text("h1") == "Does not conform"
    assert page.locator("#matrix a").all_inner_texts() == ["F", "K", "ok"]
    assert set(page.locator("#failures h3 a").all_inner_texts()) == {"square float32 reference"}
    page.click("#matrix a.failed")
    for part in (".tensors", ".elements .wrong", ".map .wrong", ".plot .beyond", ".tried .chip"):
        expect(page.locator(f"dialog {part}").first).to_be_visible()
    page.click("dialog .copy")
    expect(page.locator("dialog .copy").first).to_have_text("Copied")
    program, *replay = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    assert (program, opconform(*replay).status) == ("opconform", 1)

    lab.kernels(KERNELS.format(square=RIGHT))
    assert opconform(*replay).status == 0
    assert run("mended") == 0
    assert opconform("diff", "baseline", "mended").out == "No regression\n"
    heading, repair, *_ = opconform("diff", "today", "mended").out.splitlines()
    assert (heading, " square float32 reference: " in repair) == ("Repairs (1)", True)
