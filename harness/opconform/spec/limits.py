"""How large a spec or profile may be. Each is far above real use; docs/spec-reference.md lists them."""

MAX_BYTES = 2**22
MAX_DEPTH = 40  # of lists and mappings, one inside another
MAX_VALUES = 250_000  # with each alias counted as what it stands for
MAX_BASES = 32  # the files that a spec extends, directly or not
MAX_ELEMENTS = 2**28  # of a tensor that a spec or profile asks for
MAX_RANK = 16
MAX_COUNT = 4096  # tensors in a list, or items in a tuple
MAX_MISTAKES = 100  # that are listed for one file
