"""The models, word lists and indexes that one run shares, each made when first needed."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from searchaudit.audit.context import Context
from searchaudit.engines.catalog import SearchableCatalog
from searchaudit.engines.interface import Engine
from searchaudit.engines.registry import build_engine, settings_for
from searchaudit.language.facts import FactReader
from searchaudit.language.intent import QueryReader
from searchaudit.language.lexicon import Lexicon
from searchaudit.language.money import currency_in
from searchaudit.language.vocabulary import Vocabulary
from searchaudit.model.corpus import Corpus
from searchaudit.model.errors import InputError
from searchaudit.model.identity import ProductIndex
from searchaudit.model.observer import Observer
from searchaudit.model.product import Product
from searchaudit.model.settings import Settings
from searchaudit.model.snapshot import Snapshot

if TYPE_CHECKING:
    from searchaudit.encoders.interface import Encoder


class Session:
    """Wires settings and a corpus to engines, and to the context that judging needs."""

    def __init__(self, settings: Settings, corpus: Corpus, observer: Observer) -> None:
        self._settings = settings
        self._corpus = corpus
        self._observer = observer
        self._lexicon = Lexicon(settings.language, settings.words)
        self._encoders: Callable[[str], Encoder] = cache(self._load_encoder)

    def _load_encoder(self, model: str) -> "Encoder":
        from searchaudit.encoders.embedding import OnnxEncoder

        return OnnxEncoder(model, self._observer)

    def encoder(self, model: str = "") -> "Encoder":
        return self._encoders(model or self._settings.model)

    def _readers(self, products: Sequence[Product]) -> tuple[FactReader, QueryReader]:
        vocabulary = Vocabulary(self._lexicon, products, currency_in(self._settings.files.currency))
        return FactReader(vocabulary), QueryReader(vocabulary)

    @cached_property
    def catalog(self) -> SearchableCatalog:
        products = self._corpus.products
        if not products:
            raise InputError(
                "Built-in engines and probes need products.", "Add --catalog or --corpus."
            )
        return SearchableCatalog(products, *self._readers(products), self._observer)

    def engine(self, name: str) -> Engine:
        return build_engine(
            settings_for(name, self._settings.engines), lambda: self.catalog, self.encoder
        )

    def context(self, snapshots: Iterable[Snapshot] = ()) -> Context:
        """A full catalog is the shop's whole vocabulary; otherwise the results add to it."""
        settings, products = self._settings, self._corpus.products
        shown = (
            {} if self._corpus.full_catalog else {id(p): p for s in snapshots for p in s.results}
        )
        unlisted = set(shown.values()).difference(products) if shown else set()
        if products and not unlisted:
            facts, queries = self.catalog.facts, self.catalog.queries
        else:
            facts, queries = self._readers([*products, *unlisted])
        return Context(
            facts,
            queries,
            ProductIndex(products),
            lookup=self.catalog if products else None,
            full_catalog=self._corpus.full_catalog and bool(products),
            k=settings.k,
            relevant_grade=self._corpus.relevant_grade or 1,
            slow_ms=settings.slow_ms,
            seed=settings.seed,
            encoder=self.encoder() if settings.judge == "model" else None,
        )
