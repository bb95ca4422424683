"""The JSON Schema of a spec or profile, for editors. It is made from the models that read them."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from opconform.spec.model import Model, Schema

# To some readers of YAML, 1e-6, None and yes are text.
_AS_TEXT = {
    "number": r"^[-+]?[0-9.]+([eE][-+]?[0-9]+)?$",
    "integer": r"^[0-9]+$",
    "boolean": r"^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$",
}
_NOTHING = {"enum": [None, "None"]}


class _Generator(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def default_schema(self, schema: Any) -> Schema:
        """A key that may be left out may be null too."""
        own = self.generate_inner(schema["schema"])
        ways = [way for way in own.get("anyOf", [own]) if way != {"type": "null"}]
        texts = [_AS_TEXT[kind] for way in ways for kind in _AS_TEXT if way.get("type") == kind]
        return own and {"anyOf": [*ways, *({"type": "string", "pattern": text} for text in texts), _NOTHING]}


def schema_text(model: type[Model], title: str) -> str:
    schema = model.model_json_schema(schema_generator=_Generator)
    if needed := schema.pop("required", None):
        # A file that others extend has no `op`, and one that extends another may leave the rest to it.
        schema |= {"if": {"required": ["op"], "not": {"required": ["extends"]}}, "then": {"required": needed}}
    header = {"$schema": "http://json-schema.org/draft-07/schema#"}
    # A file of nothing but comments is null.
    return json.dumps(header | schema | {"title": title, "type": ["object", "null"]}, indent=1) + "\n"
