"""The generator, driven by Hypothesis."""

from hypothesis import reject
from hypothesis import strategies as st

from opconform.cases.case import Case, Recipe, Rejected
from opconform.cases.draft import Subject, make_case

_ATTEMPTS = 20


def cases(
    subject: Subject, recipe: Recipe | None = None, attempts: int = _ATTEMPTS
) -> st.SearchStrategy[Case]:
    @st.composite
    def case(draw: st.DrawFn) -> Case:
        for _ in range(attempts):
            try:
                return make_case(subject, lambda low, high: draw(st.integers(low, high)), recipe or Recipe())
            except Rejected:
                continue
        return reject()

    return case()
