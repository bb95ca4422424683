"""report.json, and its JSON Schema."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from numbers import Integral, Real
from typing import Any

from pydantic import TypeAdapter

from opconform.results import Report

FORMAT = 1


def render(report: Report) -> str:
    """A line for each field and each result: half the size of indented JSON, and good to grep."""

    def dump(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)

    data = {"format": FORMAT, **plain(report)}
    results = ",".join(f"\n  {dump(result)}" for result in data.pop("results"))
    lines = [f" {dump(name)}: {dump(value)}" for name, value in data.items()]
    return "{\n" + ",\n".join([*lines, f' "results": [{results}\n ]']) + "\n}\n"


def schema() -> dict[str, Any]:
    """Other fields are allowed everywhere, since later releases add them."""
    generated = TypeAdapter(Report).json_schema()
    del generated["properties"]["saved_cases"]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **generated,
        "title": f"opconform report, format {FORMAT}",
        "properties": {"format": {"const": FORMAT}, **generated["properties"]},
        "required": ["format", *generated["required"]],
    }


def plain(value: Any) -> Any:
    """Only exact built-in types, finite numbers and valid Unicode: strict JSON takes no others."""
    if value is None or type(value) in (bool, int, bytes):
        return value
    if isinstance(value, str):
        return str(value).encode(errors="backslashreplace").decode()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in fields(value) if f.name != "saved_cases"}
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(item) for key, item in value.items()}
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else None
    return plain(str(value))


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
