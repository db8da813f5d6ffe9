"""Does a search that should find something find nothing?"""

from searchaudit.checks.interface import Search, SearchCheck
from searchaudit.model.row import Issue


def _inspect(search: Search) -> Issue | None:
    if search.hits or search.query.expect_empty:
        return None
    return Issue("zero_results", "high", "finds nothing", 1.0)


CHECK = SearchCheck(
    "zero_results",
    problem="Searches find nothing",
    action=(
        "Look for a missing synonym, or show the nearest products and say that they are "
        "alternatives."
    ),
    inspect=_inspect,
    decisive=True,
)
