"""YAML to Operator, with errors that point at a line."""

YAML_SUFFIXES = (".yaml", ".yml")
