"""What people wrote in an audit's workbook."""

from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

from searchaudit.inputs.columns import name_key
from searchaudit.inputs.labels import Labels, grade
from searchaudit.inputs.source import Source
from searchaudit.inputs.tables import Table, sheet_tables
from searchaudit.inputs.values import id_column
from searchaudit.model.errors import InputError
from searchaudit.model.report import Annotation

_RATING_COLUMNS = ("query", "productid", "rating")
_FIX_COLUMNS = ("findingid", "owner", "status", "notes")


@dataclass(frozen=True)
class Feedback:
    """Ratings by query and product; owners, status and notes by finding id."""

    ratings: Labels = field(default_factory=dict)
    annotations: dict[str, Annotation] = field(default_factory=dict)


def read_feedback(path: Path) -> Feedback:
    """Sheets and columns are found by their headers, so they may be renamed, moved or sorted."""
    source = Source(path)
    wanted = {*_RATING_COLUMNS, *_FIX_COLUMNS}
    tables = (
        sheet_tables(source, lambda row: len(wanted.intersection(map(name_key, row)))).values()
        if source.kind == "xlsx"
        else ()
    )
    feedback = Feedback(defaultdict(dict))
    recognised = False
    for table in tables:
        at = {name_key(name): index for index, name in enumerate(table.header)}
        if at.keys() >= set(_RATING_COLUMNS):
            _read_ratings(table, at, feedback.ratings)
            recognised = True
        elif "findingid" in at:
            columns = (table.column(at.get(name)) for name in _FIX_COLUMNS)
            for finding, *written in zip(*columns, strict=True):
                if finding.strip() and "".join(written).strip():
                    feedback.annotations[finding.strip()] = Annotation(*map(str.strip, written))
            recognised = True
    if not recognised:
        raise InputError(
            "It has neither a fix list nor a rating sheet.",
            "Give the report.xlsx of an earlier audit.",
            path,
        )
    return feedback


def _read_ratings(table: Table, at: dict[str, int], ratings: Labels) -> None:
    for row, product in enumerate(id_column(table, table.column(at["productid"]))):
        query, text = (table.rows[row][at[name]].strip() for name in ("query", "rating"))
        if text and query and product:
            if (value := grade(text)) is None:
                raise table.error(row, f"'{text}' is not a rating.", "Choose one from the list.")
            ratings[query][product] = value
