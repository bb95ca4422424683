"""What a backend's author should hear before any case runs: names and signatures that are nearly right."""

import re
from collections.abc import Iterable, Iterator, Mapping

from opconform.backend.backend import Backend
from opconform.backend.kernel import expected_signature
from opconform.backend.namespace import SUFFIXES
from opconform.errors import nearest
from opconform.spec.operator import Operator


def advice(backend: Backend, catalogue: Mapping[str, Operator], selected: Iterable[Operator]) -> list[str]:
    """Only for a file or a plugin: a library's names are not its user's to mend."""
    if not backend.namespace.is_file:
        return []
    kernels = filter(None, (backend.kernel(operator, suffix) for operator in selected for suffix in SUFFIXES))
    signatures = [problem for kernel in kernels if (problem := kernel.misfit or kernel.misspelling)]
    return [*signatures, *_near_names(backend, catalogue)]


def _near_names(backend: Backend, catalogue: Mapping[str, Operator]) -> Iterator[str]:
    namespace = backend.namespace
    expected = {op + suffix: (op, suffix) for op in catalogue for suffix in SUFFIXES}
    strangers = [name for name in namespace.names() if name not in expected and namespace.function(name)]
    for name in strangers:
        if any(name.endswith(suffix) and name.removesuffix(suffix) in strangers for suffix in SUFFIXES[1:]):
            continue  # it shares the mistake of its forward function
        plain = re.sub(r"_(backward|bwd|gradient)$", "_grad", re.sub(r"_(forward|fwd|kernel)$", "", name))
        meant = nearest(plain, expected, closeness=0.8)
        if meant and not namespace.function(meant):
            op, suffix = expected[meant]
            signature = expected_signature(catalogue[op], suffix)
            yield f"{name} is not tested, as it is no operator; did you mean {meant!r}? Expected {signature}"
