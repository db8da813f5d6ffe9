"""Making a corpus file, from snapshots or from a catalog."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import structs

from searchaudit.audit.caveats import catalog_health, health_notes, label_warnings
from searchaudit.inputs.corpus_build import build_corpus
from searchaudit.inputs.snapshots import read_snapshots
from searchaudit.inputs.source import ReadLog
from searchaudit.language.lexicon import Lexicon
from searchaudit.model.corpus import Corpus
from searchaudit.model.observer import Observer
from searchaudit.model.product import Product
from searchaudit.model.query import Query
from searchaudit.model.settings import Settings
from searchaudit.workflow.configuration import read_options
from searchaudit.workflow.files import write_files
from searchaudit.workflow.materials import load_materials
from searchaudit.workflow.session import Session

_MAIN_FIELDS = [
    (
        field,
        getattr(Product(), field),
        f',"{field}":{"[]" if field == "colors" else "null"}'.encode(),
    )
    for field in ("brand", "category", "colors", "material", "price", "available")
]


def build(
    paths: Sequence[Path], per_query: int | None, settings: Settings, out: Path, log: ReadLog
) -> Corpus:
    snapshots = [s for path in paths for s in read_snapshots(path, read_options(settings), log)]
    corpus = build_corpus(snapshots, per_query, Lexicon(settings.language, settings.words), log)
    _check_labels(corpus, settings, log)
    _save(corpus, out)
    return corpus


def import_catalog(settings: Settings, out: Path, log: ReadLog, observer: Observer) -> Corpus:
    only_files = settings.model_copy(update={"corpus": None, "snapshots": [], "feedback": None})
    corpus = load_materials(only_files, log, observer).corpus
    log.notes += (
        f"Catalog health: {n}" for n in health_notes(catalog_health(corpus.products, True))
    )
    with observer.progress("Writing the corpus"):
        _check_labels(corpus, settings, log)
        _save(corpus, out)
    return corpus


def _check_labels(corpus: Corpus, settings: Settings, log: ReadLog) -> None:
    if corpus.label_source != "none":
        context = Session(
            settings.model_copy(update={"judge": "rules"}), corpus, Observer()
        ).context()
        log.warnings += label_warnings(corpus.queries, corpus.label_source, context, {})


def _save(corpus: Corpus, out: Path) -> None:
    """One record a line, with the format's main fields written even where they are unknown."""
    encode = msgspec.json.Encoder().encode

    def query_line(query: Query) -> bytes:
        labels = query.labels(corpus.relevant_grade or 1)
        relevant = [p for p, grade in labels.items() if grade >= (corpus.relevant_grade or 1)]
        return encode(msgspec.to_builtins(query) | {"relevant": relevant})

    def product_line(product: Product) -> bytes:
        unknown = [text for field, blank, text in _MAIN_FIELDS if getattr(product, field) == blank]
        return b"".join([encode(product)[:-1], *unknown, b"}"])

    head = encode(structs.replace(corpus, products=(), queries=())).partition(b'"products"')[0]
    products = b",\n".join(map(product_line, corpus.products))
    queries = b",\n".join(map(query_line, corpus.queries))
    write_files(
        {out: [head, b'\n"products":[\n', products, b'\n],\n"queries":[\n', queries, b"\n]}\n"]}
    )
