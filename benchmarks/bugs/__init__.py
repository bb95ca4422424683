"""The faults of the libraries that the built-in profiles list, shown without the harness."""
