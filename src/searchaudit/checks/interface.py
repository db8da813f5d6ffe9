"""The contracts of the two kinds of check: on a product shown, and on a whole search."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from searchaudit.language.facts import Facts
from searchaudit.language.intent import Intent
from searchaudit.language.vocabulary import Vocabulary
from searchaudit.model.product import Variant
from searchaudit.model.query import Constraints, Query
from searchaudit.model.row import Hit, Issue, Verdict
from searchaudit.model.snapshot import Snapshot

Result = tuple[Verdict, str]
"""A verdict, and for a failure the reason, worded to follow the product's title."""

PASS: Result = ("pass", "")
UNKNOWN: Result = ("unknown", "")


class Ask(NamedTuple):
    """What a shopper asked for: the reading of the text, with declared constraints on top."""

    intent: Intent
    constraints: Constraints
    vocabulary: Vocabulary


@dataclass(frozen=True)
class ProductCheck:
    """`judge` gets a variant only where `by_variant` is set and the product has variants.

    `failing` describes the products that fail; `problem` and `action` head the fix list.
    Queries with the same `shared_by` value get the same results, so those are worked out once.
    """

    name: str
    failing: str
    problem: str
    action: str
    applies: Callable[[Ask], object]
    judge: Callable[[Ask, Facts, Variant | None], Result]
    by_variant: bool = False
    shared_by: Callable[[Ask], Hashable] | None = None


class Search(NamedTuple):
    """One answered search. `facts` and `hits` cover the top k, in step."""

    query: Query
    ask: Ask
    snapshot: Snapshot
    facts: Sequence[Facts]
    hits: Sequence[Hit]
    k: int
    slow_ms: float | None


@dataclass(frozen=True)
class SearchCheck:
    """A `decisive` issue makes the search fail; the others are findings beside its outcome."""

    name: str
    problem: str
    action: str
    inspect: Callable[[Search], Issue | None]
    decisive: bool = False
