"""Saving one engine's answers, to audit later."""

from contextlib import closing
from pathlib import Path

from searchaudit.inputs.source import ReadLog
from searchaudit.model.errors import InputError
from searchaudit.model.observer import Observer
from searchaudit.model.settings import Settings
from searchaudit.model.snapshot import Snapshot
from searchaudit.workflow.files import check_folder, file_name, json_lines, write_files
from searchaudit.workflow.gathering import ask_engine, journal_path
from searchaudit.workflow.materials import load_materials
from searchaudit.workflow.session import Session


def capture_to(
    settings: Settings, out: Path, fresh: bool, log: ReadLog, observer: Observer
) -> list[Snapshot]:
    if len(settings.run) != 1:
        raise InputError("A capture is of one engine.", "Name it with --engine NAME.")
    name = settings.run[0]
    check_folder(out)
    unneeded: dict[str, object] = {"snapshots": [], "labels": None, "feedback": None}
    corpus = load_materials(settings.model_copy(update=unneeded), log, observer).corpus
    if not corpus.queries:
        raise InputError("There are no queries.", "Add --queries FILE.")
    with closing(Session(settings, corpus, observer).engine(name)) as engine:
        answers = ask_engine(name, engine, corpus.queries, settings.k, out, fresh, observer)
        log.warnings += engine.warnings
    snapshots = [snapshot for _, snapshot in answers]
    write_files({out / f"{file_name(name)}.jsonl": json_lines(snapshots)})
    journal_path(out, name).unlink(missing_ok=True)
    return snapshots
