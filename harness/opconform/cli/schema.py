"""`opconform schema`."""

from importlib.resources import files
from pathlib import Path

from opconform.backend.profile import Profile
from opconform.spec.operator import Operator
from opconform.spec.schema import schema_text

_PACKAGE = Path(str(files("opconform")))
# What this command prints, kept for editors to read.
SCHEMA_FILES = {
    "spec": _PACKAGE / "spec/spec.schema.json",
    "profile": _PACKAGE / "backend/profile.schema.json",
}


def main(kind: str) -> int:
    print(schema_text(Operator if kind == "spec" else Profile, f"opconform {kind}"), end="")
    return 0
