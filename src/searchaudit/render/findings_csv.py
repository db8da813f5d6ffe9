"""Every finding as CSV, unbounded, for a spreadsheet or a script."""

import csv
import io

from searchaudit.model.report import Report
from searchaudit.render.plain_text import printable

_COLUMNS = (
    "id",
    "source",
    "query",
    "volume",
    "check",
    "severity",
    "state",
    "evidence",
    "cause",
    "action",
)


def _cell(value: object) -> object:
    """The apostrophe keeps a spreadsheet from running a shopper's text as a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def findings_csv(report: Report) -> bytes:
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["engine", *_COLUMNS])
    for name, engine in report.engines.items():
        for finding in (*engine.findings, *engine.fixed):
            writer.writerow(map(_cell, [name, *(getattr(finding, column) for column in _COLUMNS)]))
    return out.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8
