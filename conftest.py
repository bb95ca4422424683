pytest_plugins = ["opconform.pytest_plugin"]
