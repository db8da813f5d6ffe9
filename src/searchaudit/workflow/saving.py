"""An audit to its folder, in each format asked for."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from hashlib import sha256
from itertools import count
from pathlib import Path

from searchaudit.inputs.report_file import BASELINE_ROWS_FILE, REPORT_FILE, ROWS_FILE, read_summary
from searchaudit.model.errors import InputError
from searchaudit.model.observer import Observer
from searchaudit.model.report import Audit
from searchaudit.model.snapshot import Snapshot
from searchaudit.render.formats import FILE_NAMES, render
from searchaudit.workflow.files import Content, file_name, json_lines, pretty_json, write_files

REPORTS_FOLDER = Path("reports")
GATE_FILES = {"junit": "gate.xml", "markdown": "gate.md"}
_WORKBOOK_DIGESTS = ".workbook-digest"


def new_report_folder() -> Path:
    stamp = datetime.now().strftime("%Y-%m-%d_%H%M%S")
    folders = (REPORTS_FOLDER / (stamp + f"_{n}" * (n > 1)) for n in count(1))
    return next(folder for folder in folders if not folder.exists())


def save_audit(
    audit: Audit,
    snapshots: Mapping[str, Sequence[Snapshot]],
    folder: Path,
    formats: Iterable[str],
    observer: Observer,
) -> None:
    outdated = _earlier_files(folder)
    contents: dict[Path, Content] = {
        folder / "snapshots" / f"{file_name(name)}.jsonl": json_lines(own)
        for name, own in snapshots.items()
    }
    with observer.progress("Writing the report"):
        contents |= _rendered(
            audit, [*(name for name in formats if name != "json"), "json"], folder, observer
        )
        write_files(contents)
    for path in outdated - contents.keys():
        path.unlink(missing_ok=True)


def export(audit: Audit, formats: Sequence[str], out: Path, observer: Observer) -> list[Path]:
    """`out` is a folder or, for one format, a file with that format's ending."""
    is_file = len(formats) == 1 and out.suffix == Path(FILE_NAMES[formats[0]]).suffix
    with observer.progress("Writing the report"):
        contents = _rendered(
            audit, formats, out.parent if is_file else out, observer, out.name * is_file
        )
        write_files(contents)
    return [path for path in contents if path.name != _WORKBOOK_DIGESTS]


def _rendered(
    audit: Audit, formats: Iterable[str], folder: Path, observer: Observer, name: str = ""
) -> dict[Path, Content]:
    contents: dict[Path, Content] = {}
    for kind in dict.fromkeys(formats):
        path = folder / (name or FILE_NAMES[kind])
        if kind == "json":
            contents[folder / ROWS_FILE] = json_lines(audit.rows)
            if audit.before:
                contents[folder / BASELINE_ROWS_FILE] = json_lines(audit.before)
            contents[path] = pretty_json(audit.report)
        elif kind == "xlsx":
            contents |= _workbook_files(render(audit, kind), path, observer)
        else:
            contents[path] = render(audit, kind)
    return contents


def _workbook_files(workbook: bytes, path: Path, observer: Observer) -> dict[Path, Content]:
    """A workbook that is not byte for byte one that we wrote has been edited, and is kept."""
    record = path.with_name(_WORKBOOK_DIGESTS)
    ours = record.read_bytes().split() if record.exists() else []
    choices = (path.with_stem(path.stem + f"-{n}" * (n > 1)) for n in count(1))
    free = next(p for p in choices if not p.exists() or _digest(p.read_bytes()) in ours)
    if free != path:
        observer.note(f"{path} has been edited, so it is kept; the new workbook is {free.name}.")
    return {record: b"\n".join([*ours[-20:], _digest(workbook)]), free: workbook}


def _digest(content: bytes) -> bytes:
    return sha256(content).hexdigest().encode()


def _earlier_files(folder: Path) -> set[Path]:
    """What an earlier audit wrote here, which must not be left to pass for part of this one."""
    try:
        engines = read_summary(folder / REPORT_FILE).engines
    except InputError:
        return set()
    names = [name for kind, name in FILE_NAMES.items() if kind != "xlsx"]
    names += [BASELINE_ROWS_FILE, *GATE_FILES.values()]
    names += [f"snapshots/{file_name(engine)}.jsonl" for engine in engines]
    return {folder / name for name in names}
