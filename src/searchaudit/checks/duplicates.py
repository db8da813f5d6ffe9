"""Is one product, by id or URL, shown more than once?"""

from searchaudit.checks.interface import Search, SearchCheck
from searchaudit.language.text import count_of, shorten
from searchaudit.model.row import Issue


def _inspect(search: Search) -> Issue | None:
    repeats = [(slot, hit) for slot, hit in enumerate(search.hits, 1) if hit.duplicate]
    if not repeats:
        return None
    slot, hit = repeats[0]
    evidence = (
        f"has {count_of(len(repeats), 'duplicate')}: '{shorten(hit.title)}' comes again at #{slot}"
    )
    return Issue("duplicates", "medium", evidence, len(repeats) / len(search.hits))


CHECK = SearchCheck(
    "duplicates",
    problem="The same product is shown twice",
    action="Remove repeated records from the index, or collapse results by product id.",
    inspect=_inspect,
)
