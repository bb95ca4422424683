"""`opconform list`."""

from json import dumps
from typing import Any

from opconform.runner.jobs import select
from opconform.runner.options import Options
from opconform.runner.project import with_project_defaults
from opconform.spec.catalogue import Catalogue


def main(json: bool, **given: Any) -> int:
    options = Options.checked(**given | with_project_defaults({"specs": given["specs"]}))
    operators = select(Catalogue(options.specs), options)
    if json:
        fields = {"op", "summary", "tags", "dtypes", "in_place"}
        rows = [
            each.model_dump(include=fields) | {"gradient": each.gradient.inputs, "signature": each.signature}
            for each in operators
        ]
        print(dumps(rows, indent=1))
    else:
        width = max((len(operator.op) for operator in operators), default=0)
        for operator in operators:
            print(f"{operator.op:{width}}  {operator.summary}")
    return 0
