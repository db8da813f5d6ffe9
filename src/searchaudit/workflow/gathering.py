"""Each engine's snapshots, asked for now or matched from saved ones."""

from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from msgspec import structs

from searchaudit.engines.capture import capture
from searchaudit.engines.interface import Engine
from searchaudit.inputs.snapshots import UNFINISHED_SUFFIX
from searchaudit.inputs.source import ReadLog
from searchaudit.language.text import count_of, quoted
from searchaudit.model.identity import digest
from searchaudit.model.observer import Observer
from searchaudit.model.query import Query, text_key
from searchaudit.model.snapshot import Snapshot
from searchaudit.probes.families import ID_PREFIX
from searchaudit.workflow.files import file_name
from searchaudit.workflow.journal import Journal


def journal_path(folder: Path, engine: str) -> Path:
    return folder / f"{file_name(engine)}{UNFINISHED_SUFFIX}"


def ask_engine(
    name: str,
    engine: Engine,
    queries: Sequence[Query],
    k: int,
    folder: Path | None,
    fresh: bool,
    observer: Observer,
) -> list[tuple[Query, Snapshot]]:
    """A live engine's answers are journalled in `folder` until the caller has saved them."""
    if fresh and folder:
        journal_path(folder, name).unlink(missing_ok=True)
    answers: dict[str, Snapshot] = {}
    asked = [
        query
        for query in queries
        if not (query.probe and query.probe.family in engine.info.skip_probes)
    ]
    job = digest([engine.endpoint, engine.info, k, [(q.id, q.text, q.filters) for q in asked]])
    journal = Journal(journal_path(folder, name), job) if folder and engine.endpoint else None
    if journal and journal.answers:
        answers = dict(journal.answers)
        engine.info = structs.replace(engine.info, resumed=len(answers))
        observer.note(
            f"Resuming '{name}': {len(answers):,} of {len(asked):,} searches are saved already. "
            "To ask them all again, add --fresh."
        )
    missing = [query for query in asked if query.id not in answers]
    with observer.progress(f"Searching {name}", len(missing)) as advance, journal or nullcontext():

        def keep(query: Query, snapshot: Snapshot) -> None:
            answers[query.id] = snapshot
            if journal:
                journal.add(snapshot)
            advance(1)

        capture(name, engine, missing, k, keep, has_answered=bool(answers))
    return [(query, answers[query.id]) for query in asked]


def match_saved(
    name: str, snapshots: Sequence[Snapshot], queries: Sequence[Query], log: ReadLog
) -> list[tuple[Query, Snapshot]]:
    """Where a search was saved twice, the later one counts."""
    in_time_order = sorted(snapshots, key=lambda snapshot: snapshot.captured_at)
    by_id = {(s.query_id, s.query): s for s in in_time_order if s.query_id}
    by_text = {s.query: s for s in in_time_order}
    real = [s for s in in_time_order if not s.query_id.startswith(ID_PREFIX)]
    by_key = {text_key(s.query): s for s in real}
    answers, missing = [], []
    for query in queries:
        snapshot = by_id.get((query.id, query.text))
        snapshot = snapshot or (
            by_text.get(query.text) if query.probe else by_key.get(text_key(query.text))
        )
        if snapshot:
            answers.append((query, snapshot))
        else:
            missing.append(query.text)
    if repeats := len(real) - len({(text_key(s.query), s.filters) for s in real}):
        log.warnings.append(
            f"'{name}' has {count_of(repeats, 'repeated snapshot')}; the latest of each is used."
        )
    if missing:
        log.warnings.append(
            f"'{name}' has no snapshot for {count_of(len(missing), 'query', 'queries')}, which "
            f"are left out of its scores: {quoted(sorted(missing))}."
        )
    if len(real) < len(snapshots) and not any(query.probe for query in queries):
        log.warnings.append(
            f"The probes saved in '{name}' are left out; add --baseline with their report to "
            "judge them."
        )
    return answers
