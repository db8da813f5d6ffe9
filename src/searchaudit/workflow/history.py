"""The trend, from a folder of earlier reports."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from searchaudit.audit.history import trend
from searchaudit.inputs.report_file import REPORT_FILE, read_summary
from searchaudit.model.errors import InputError
from searchaudit.model.report import Audit, Report


def earlier_reports(folder: Path, own_folder: Path | None, warnings: list[str]) -> list[Report]:
    """A report that cannot be read is left out with a warning."""
    if not folder.is_dir():
        raise InputError(
            "There is no such folder.", "Give the folder that holds earlier reports.", folder
        )
    reports = []
    for path in sorted([*folder.glob(REPORT_FILE), *folder.glob(f"*/{REPORT_FILE}")]):
        if own_folder and path.parent.resolve() == own_folder.resolve():
            continue
        try:
            reports.append(read_summary(path))
        except InputError as error:
            warnings.append(f"'{path.parent.name}' is left out of the history: {error.problem}")
    return reports


def with_history(audit: Audit, others: Sequence[Report]) -> Audit:
    earlier = [report for report in others if report.created_at <= audit.report.created_at]
    return structs.replace(
        audit, report=structs.replace(audit.report, history=trend(earlier, audit.report))
    )
