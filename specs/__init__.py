"""The operator catalogue: one YAML file for each operator, in a folder for each family."""
