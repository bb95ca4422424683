"""Turns a report's failures into `known` entries, and sets them into a profile's text."""

import glob
import re
import textwrap
from typing import Any

import yaml

from opconform.backend.input_classes import CONDITION_FUNCTIONS
from opconform.errors import UsageError
from opconform.report.text import one_line
from opconform.results import Baseline, Failure, Predicate, Result, Severity, Status

_MAX_REASON = 200
_DASH = re.compile(r"^( *)-", re.MULTILINE)
_TEMPLATES = {
    **{name: name + "({0})" for name in CONDITION_FUNCTIONS},
    "is_nonempty": "not is_empty({0})",
    "noncontiguous": "not is_contiguous({0})",
    "size_above": "{0}.size > {1!r}",
    "rank_above": "{0}.ndim > {1!r}",
    "scalar": "all(each.ndim == 0 for each in [{0}])",
    "shapes_differ": "len({{each.shape for each in [{0}]}}) > 1",
    "not_equal": "{0} != {1!r}",
    "peak_at_least": "np.any(abs({0}.astype(float)) >= {1!r})",
    "at_most": "{0} <= {1!r}",
    "at_least": "{0} >= {1!r}",
    "magnitude_at_most": "abs({0}.astype(float)) <= {1!r}",
    "magnitude_at_least": "abs({0}.astype(float)) >= {1!r}",
}
Entry = dict[str, Any]


def make_entries(result: Result) -> list[Entry]:
    """Return the `known` entries that cover the unexcused failures of `result`."""
    if not result.failure or result.failure.code is None:
        return _make_unclassified_entries(result)
    return [
        _identify_result(result)
        | {key: value for key, value in _get_keys(failure, baseline).items() if value not in (None, [], "")}
        | {"reason": _format_reason(result, failure)}
        for failure in result.failures
        for baseline in failure.baselines
    ]


def _make_unclassified_entries(result: Result) -> list[Entry]:
    """A report of version 0.2 has no baselines, so only a loss of precision can be accepted from it."""
    if result.status != Status.FAILED or not result.failure or result.failure.kind not in ("value", None):
        return []
    reason = _format_reason(result, result.failure)
    return [
        _identify_result(result) | {"kind": "value", "severity": str(Severity.PRECISION), "reason": reason}
    ]


def _identify_result(result: Result) -> Entry:
    return {"op": glob.escape(result.op), "dtype": result.dtype, "check": result.check}


def _get_keys(failure: Failure, baseline: Baseline) -> dict[str, Any]:
    alternatives = " | ".join(dict.fromkeys(map(_format_predicate, baseline.any_of)))
    terms = [*map(_format_predicate, baseline.all_of), *filter(None, [alternatives])]
    return {
        "kind": failure.kind,
        "code": failure.code if failure.kind == "value" else None,
        "output": baseline.outputs,
        "severity": str(baseline.severity),
        "when": terms[0] if len(terms) == 1 else " & ".join(f"({term})" for term in terms),
        "max_error": baseline.max_error,
        "worst": baseline.worst,
        "gives": baseline.gives,
        "max_share": baseline.max_share,
        "passes_with": baseline.passes_with,
    }


def _format_predicate(predicate: Predicate) -> str:
    """A report is untrusted, so only identifiers and literals from it reach the condition."""
    names, value = predicate.names, predicate.value
    template = _TEMPLATES.get(predicate.test)
    is_literal = value is None or type(value) in (bool, int, float, str)
    if not template or not is_literal or not all(map(str.isidentifier, names)):
        raise UsageError(f"damaged report: a baseline has the unknown condition {predicate.test[:80]!r}")
    if len(names) > 1 and predicate.test in ("size_above", "rank_above"):
        return f"any({template.format('each', value)} for each in [{', '.join(names)}])"
    return template.format(", ".join(names), value)


def _format_reason(result: Result, failure: Failure) -> str:
    line = one_line(failure.message)
    return f"Accepted in {result.dtype}: {line[:_MAX_REASON]}{'...' * (len(line) > _MAX_REASON)}"


def with_entries(text: str, added: list[Entry]) -> str:
    """Only inserts, so comments and layout stay. The caller checks that the result reads right."""
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace(newline, "\n")
    root = yaml.compose(text, yaml.SafeLoader)
    return _inserted(text, root, added).replace("\n", newline)


def _inserted(text: str, root: Any, added: list[Entry]) -> str:
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    key, known = next(((key, value) for key, value in pairs if key.value == "known"), (None, None))
    if key is None or known is None:
        if isinstance(root, yaml.MappingNode) and root.flow_style:
            return _first_in_flow(text, root, f"known: [{_flow(added)}]")
        margin = root.start_mark.column if pairs else 0
        block = f"{' ' * margin}known:\n{_block(added, margin + 2)}"
        return _as_lines(text, root.end_mark.index if pairs else len(text), block)

    start, end = known.start_mark.index, known.end_mark.index
    is_list = isinstance(known, yaml.SequenceNode)
    if is_list and not known.flow_style:
        margin = len(next(iter(_DASH.findall(text, key.end_mark.index)), ""))
        return _as_lines(text, _end_of_content(known), _block(added, margin))
    if is_list and known.value:
        return _first_in_flow(text, known, _flow(added))
    if root.flow_style or (isinstance(known, yaml.MappingNode) and known.flow_style):
        kept = f"{text[start:end]}, " if isinstance(known, yaml.MappingNode) else ""
        return f"{text[:start]}[{kept}{_flow(added)}]{text[end:]}"
    if isinstance(known, yaml.MappingNode):  # one entry, without its dash
        margin, end = known.start_mark.column, _line_end(text, _end_of_content(known))
        moved = textwrap.indent(text[start:end], "  ")[2:]
        return _as_lines(
            f"{text[:start]}- {moved}{text[end:]}", start + 2 + len(moved), _block(added, margin)
        )
    emptied = text[:start].rstrip(" ")  # it was null or []
    return _as_lines(emptied + text[end:], len(emptied), _block(added, key.start_mark.column + 2))


def _end_of_content(node: Any) -> int:
    """A block's own end lies past the comments that follow it, which belong to what comes next."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        child = last[1] if isinstance(node, yaml.MappingNode) else last
        if child.start_mark.index < (last[0].end_mark if isinstance(last, tuple) else node.start_mark).index:
            break  # an alias, whose marks are those of its anchor
        node = child
    return node.end_mark.index


def _line_end(text: str, index: int) -> int:
    return index if text[index - 1 : index] in ("\n", "") else text.find("\n", index) + 1 or len(text)


def _as_lines(text: str, index: int, lines: str) -> str:
    index = _line_end(text, index)
    return text[:index] + "\n" * (text[index - 1 : index] not in ("\n", "")) + lines + text[index:]


def _first_in_flow(text: str, node: Any, items: str) -> str:
    index = text.index("[" if isinstance(node, yaml.SequenceNode) else "{", node.start_mark.index) + 1
    return f"{text[:index]}{items}{', ' * bool(node.value)}{text[index:]}"


def _block(added: list[Entry], margin: int) -> str:
    return textwrap.indent(_dump(added, default_flow_style=False), " " * margin)


def _flow(added: list[Entry]) -> str:
    return _dump(added, default_flow_style=True).strip()[1:-1]


def _dump(added: list[Entry], default_flow_style: bool) -> str:
    return yaml.safe_dump(
        added, default_flow_style=default_flow_style, sort_keys=False, allow_unicode=True, width=float("inf")
    )
