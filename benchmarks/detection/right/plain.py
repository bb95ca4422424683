"""Every operator, with pairwise sums and the library's own matrix product."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))

from detection.kernels.assembly import OPERATORS, backend

globals().update(backend(OPERATORS))
