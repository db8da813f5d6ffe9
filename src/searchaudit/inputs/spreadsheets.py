"""XLSX sheets as rows of text."""

import io
import warnings
import zipfile

from searchaudit.inputs.source import Source, too_large, unzipped_limit
from searchaudit.model.errors import InputError, SearchAuditError, suggest


class NumberText(str):
    """The text of a numeric cell, whose decimal mark is therefore known to be a point."""


def read_sheets(source: Source, only: str = "") -> dict[str, list[list[str]]]:
    """The visible sheets, or the one named."""
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > unzipped_limit(
                len(source.data)
            ):
                raise too_large(source.path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and extensions, which we do not read
            book = load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
            named = [s for s in book.worksheets if s.title.casefold() == only.casefold()]
            if only and not named:
                raise InputError(
                    f"There is no sheet '{only}'.", suggest(only, book.sheetnames), source.path
                )
            visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheets = {}
            for sheet in named or visible or [book.worksheets[0]]:
                sheet.reset_dimensions()  # some exporters state them wrongly
                rows = sheet.iter_rows(values_only=True)
                sheets[sheet.title] = [list(map(_text, row)) for row in rows]
            return sheets
    except SearchAuditError:
        raise
    except Exception as error:  # a damaged workbook can fail anywhere inside openpyxl
        raise InputError(
            "This is not an XLSX workbook, or it is damaged.",
            "Save it again as .xlsx or CSV. If it is a zip archive, unzip it first.",
            source.path,
        ) from error


def _text(value: object) -> str:
    if isinstance(value, float):
        # Excel keeps 15 digits; longer ids are already lost, which the exponent form shows.
        whole = value.is_integer() and abs(value) < 1e15
        return NumberText(int(value) if whole else f"{value:.15G}")
    return "" if value is None else str(value)
