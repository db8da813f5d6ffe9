"""How one query is read and, given an engine, judged."""

from dataclasses import dataclass

from searchaudit.checks.interface import Ask
from searchaudit.inputs.source import ReadLog
from searchaudit.model.errors import InputError
from searchaudit.model.observer import Observer
from searchaudit.model.query import Query, text_key
from searchaudit.model.row import Row
from searchaudit.model.settings import Settings
from searchaudit.workflow.auditing import Job, run
from searchaudit.workflow.materials import load_materials
from searchaudit.workflow.session import Session


@dataclass(frozen=True)
class Explanation:
    ask: Ask
    rows: tuple[Row, ...]


def explain(text: str, settings: Settings, with_results: bool, observer: Observer) -> Explanation:
    """Constraints that the query list declares for this text apply here too."""
    if not text.strip():
        raise InputError("The query is empty.", 'Give it in quotation marks: explain "red dress".')
    unneeded = {"probes": 0, "top": None, "baseline": None, "history": None, "labels": None}
    settings = settings.model_copy(update=unneeded)
    materials = load_materials(settings, ReadLog(), observer)
    listed = (query for query in materials.corpus.queries if text_key(query.text) == text_key(text))
    query = next(listed, Query(text_key(text), " ".join(text.split())))
    rows = run(Job(settings, queries=[query]), Observer()).rows if with_results else ()
    saved = (snapshot for own in materials.snapshots.values() for snapshot in own)
    return Explanation(
        Session(settings, materials.corpus, observer).context(saved).ask(query), rows
    )
