# These specs are the tests' data. The plugin would collect each as a test file of its own.
collect_ignore_glob = ["*.yaml"]
