"""The built-in backends. Each is an ordinary backend module, named as on the command line."""
