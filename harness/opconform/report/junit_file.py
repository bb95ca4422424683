"""junit.xml, for CI servers. It keeps to what both Jenkins and Maven Surefire allow."""

from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from opconform.report import exclusions, failures, summary
from opconform.report.matrix import COMPOSITE_MEANING
from opconform.report.text import one_line, printable
from opconform.results import Report, Result, Status

_OUTCOMES = {
    Status.FAILED: "failure",
    Status.CRASHED: "error",
    Status.ERROR: "error",
    Status.UNSUPPORTED: "skipped",
    Status.INCONCLUSIVE: "skipped",
    Status.KNOWN: "skipped",
}
_COUNTED = {"tests": "testcase", "failures": "*/failure", "errors": "*/error", "skipped": "*/skipped"}


def render(report: Report, folder: Path) -> str:
    root = Element("testsuites", name="opconform")
    suite = _add(root, "testsuite", name=summary.title(report), time=f"{report.seconds:.3f}")
    properties = _add(suite, "properties")
    for name, value in _properties(report).items():
        SubElement(properties, "property", name=one_line(name), value=printable(value))
    for result in sorted(report.results, key=lambda result: failures.get_result_rank([result])):
        _add_result(suite, result, report, folder)
    for name, message in summary.shortfalls(report).items():
        case = _add(suite, "testcase", classname="opconform", name=name, time="0")
        _add(case, "failure", message=message, type="run")
    for attribute, path in _COUNTED.items():
        suite.set(attribute, str(len(suite.findall(path))))
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _properties(report: Report) -> dict[str, str]:
    found = {"verdict": summary.verdict(report).headline, "coverage": summary.coverage(report)}
    remarks = {"shard": summary.part(report), "fail-on": failures.describe_threshold(report)}
    found |= {name: remark for name, remark in remarks.items() if remark}
    found |= {f"not checked: {name}": line for name, line in exclusions.list_exclusions(report).items()}
    found |= {"seed": str(report.seed), "accuracy": summary.accuracy(report), **summary.versions(report)}
    for backend in summary.backends(report):
        found |= {f"device of {backend.name}": backend.device} if backend.device else {}
        found |= {f"profile {backend.profile.path}": backend.profile.text} if backend.profile else {}
    return found


def _add_result(suite: Element, result: Result, report: Report, output_directory: Path) -> None:
    name = f"{result.dtype} {result.check}"
    case = _add(suite, "testcase", classname=result.op, name=name, time=f"{result.seconds:.3f}")
    if outcome := _OUTCOMES.get(result.status):
        details = _describe_failures(result, report, output_directory)
        label = failures.FailureEntry(result, result.failure).label if result.failure else ""
        message = label + failures.reason(result)
        if outcome == "skipped":  # which may have no type
            _add(case, outcome, *details, message=": ".join(dict.fromkeys([str(result.status), message])))
        elif not result.fails_run(report.fail_on):
            _add(case, "skipped", *details, message=f"failed below --fail-on {report.fail_on}: {message}")
        else:
            _add(case, outcome, *details, message=message, type=str(result.status))
    if notes := [COMPOSITE_MEANING] * result.composite + exclusions.list_result_notes(result):
        _add(case, "system-out", *notes)


def _describe_failures(result: Result, report: Report, output_directory: Path) -> list[str | None]:
    lines: list[str | None] = []
    for entry in failures.list_entries([result]):
        lines += [entry.line, f"known: {entry.failure.reason or 'no reason'}" if entry.is_known else None]
        lines += [failures.replay_command(entry, report, output_directory), entry.failure.output]
    return lines


def _add(parent: Element, tag: str, *lines: str | None, **attributes: str) -> Element:
    element = SubElement(parent, tag, {key: one_line(value) for key, value in attributes.items()})
    element.text = printable("\n".join(filter(None, lines)))
    return element
