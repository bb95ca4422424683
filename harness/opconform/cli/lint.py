"""`opconform lint`."""

from pathlib import Path

from opconform.backend.profile import check_profile
from opconform.errors import UsageError
from opconform.lint import findings
from opconform.report.text import counted
from opconform.spec.catalogue import Catalogue, own_specs, raise_all
from opconform.spec.document import Document


def main(paths: list[str]) -> int:
    shipped, count = Catalogue(), 0
    ops: list[str] = []
    errors: list[UsageError] = []
    profiles = [Path(path) for path in paths if Path(path).stem.endswith(".profile")]
    for path in dict.fromkeys(path for path in paths if Path(path) not in profiles):
        for each in [shipped[path]] if path in shipped and not Path(path).exists() else own_specs(Path(path)):
            try:
                if isinstance(each, UsageError):
                    raise each
                lines = findings(each)
            except UsageError as error:
                errors.append(error)
                continue
            ops, count = [*ops, each.op], count + len(lines)
            print(*(line + "\n" for line in lines), sep="", end="", flush=True)
    for profile in profiles:
        try:
            check_profile(Document.read(profile), ops)
            print(f"No mistake in {profile}")
        except UsageError as error:
            errors.append(error)
    if ops:
        print(f"{counted(count, 'finding') if count else 'No finding'} in {counted(len(ops), 'spec')}")
    raise_all(errors)
    return 1 if count else 0
