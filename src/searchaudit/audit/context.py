"""What judging needs besides the snapshots."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from searchaudit.checks.interface import Ask
from searchaudit.checks.verdicts import Examiner, Known
from searchaudit.language.facts import FactReader
from searchaudit.language.intent import QueryReader
from searchaudit.model.identity import ProductIndex
from searchaudit.model.product import Product
from searchaudit.model.query import Query

if TYPE_CHECKING:
    from searchaudit.encoders.interface import Encoder


class CatalogLookup(Protocol):
    """The keyword baseline, as causes use it."""

    def containing(self, groups: Sequence[Sequence[str]], limit: int) -> list[Product]:
        """The best matches that have a phrase from each group."""


@dataclass(frozen=True)
class Context:
    """`encoder` is set for the model judge. `lookup` is set where there is a catalog."""

    facts: FactReader
    queries: QueryReader
    catalog: ProductIndex
    lookup: CatalogLookup | None = None
    full_catalog: bool = False
    k: int = 10
    relevant_grade: float = 1
    slow_ms: float = 1000
    seed: int = 0
    encoder: "Encoder | None" = None
    _known: Known = field(default_factory=dict)

    def ask(self, query: Query) -> Ask:
        """A consistency probe is judged by what its plain form means."""
        intent = self.queries.read((query.probe.plain if query.probe else "") or query.text)
        asked = intent.constraints.overridden_by(query.constraints)
        return Ask(intent, asked, self.facts.vocabulary)

    def examiner(self, query: Query) -> Examiner:
        return Examiner(self.ask(query), self._known)
