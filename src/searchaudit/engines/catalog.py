"""The catalog as the built-in engines search it, with indexes built once and shared."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING

from searchaudit.engines.filters import Filter
from searchaudit.engines.keyword_index import KeywordIndex
from searchaudit.language.facts import FactReader
from searchaudit.language.intent import QueryReader
from searchaudit.model.observer import Observer
from searchaudit.model.product import Product
from searchaudit.model.query import Constraints

if TYPE_CHECKING:
    from searchaudit.encoders.interface import Encoder
    from searchaudit.engines.vector_index import VectorIndex


class SearchableCatalog:
    """Products are kept in id order, so ties break the same way whatever the file's order."""

    def __init__(
        self,
        products: Sequence[Product],
        facts: FactReader,
        queries: QueryReader,
        observer: Observer,
    ) -> None:
        self.products = sorted(products, key=attrgetter("id"))
        self.facts = facts
        self.queries = queries
        self.observer = observer
        self.keyword_index: Callable[[bool], KeywordIndex] = cache(self._keyword_index)
        self.vector_index: Callable[..., VectorIndex] = cache(self._vector_index)

    def _keyword_index(self, titles_only: bool) -> KeywordIndex:
        return KeywordIndex(
            self.products, self.facts.vocabulary.lexicon, titles_only, self.observer
        )

    def _vector_index(self, encoder: "Encoder", text: str) -> "VectorIndex":
        from searchaudit.engines.vector_index import VectorIndex

        return VectorIndex(self.products, encoder, text)

    def filter(self, *constraints: Constraints) -> Filter:
        return Filter(constraints, self.facts)

    def allowing(self, wanted: Filter) -> Callable[[int], bool] | None:
        """A test of a product's position, or None where everything passes."""
        return (lambda position: wanted.allows(self.products[position])) if wanted else None

    def containing(self, groups: Sequence[Sequence[str]], limit: int) -> list[Product]:
        """The best matches that have a phrase from each group."""
        return [self.products[at] for at in self.keyword_index(False).containing(groups, limit)]
