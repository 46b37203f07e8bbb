"""Turns the sheets of an xlsx, xls or ods file into CSV."""

import csv
import io
from pathlib import Path

from judge.errors import UsageError

_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # xlsx and ods are zips; xls is a compound file


def is_spreadsheet(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def sheets_as_csv(path: Path, data: bytes) -> dict[str, str]:
    """By the sheet's name, in order."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names}
    except CalamineError as error:
        raise UsageError(f"{path}: not a CSV file or a spreadsheet ({error}); save it as 'CSV UTF-8'") from None
    texts = {}
    for name, rows in sheets.items():
        csv.writer(buffer := io.StringIO()).writerows(map(_cell_text, row) for row in rows)
        texts[name] = buffer.getvalue()
    return texts or {"": ""}


def _cell_text(value: object) -> str:
    """Every number is stored as a float, so the id 1001 arrives as 1001.0."""
    return f"{value:.15G}" if isinstance(value, float) else str(value)
