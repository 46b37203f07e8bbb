"""Turns the sheets of an xlsx, xls or ods file into CSV.

The library runs in a process of its own, with limited memory. It allocates the whole rectangle around a sheet's
cells, and aborts if that fails, as it does for one stray cell in the far corner.
"""

import csv
import io
import json
import sys
from pathlib import Path

from judge.errors import UsageError
from judge.limited import run_module

_SIGNATURES = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # xlsx and ods are zips; xls is a compound file
_MAX_MEMORY = 1 << 29
_MAX_TEXT_BYTES = 1 << 24
_MAX_SECONDS = 30


def is_spreadsheet(data: bytes) -> bool:
    return data.startswith(_SIGNATURES)


def sheets_as_csv(path: Path, data: bytes) -> dict[str, str]:
    """By the sheet's name, in order."""
    done = run_module(__name__, data, cpu_s=_MAX_SECONDS, memory=_MAX_MEMORY)
    if done.error or len(done.output) > _MAX_TEXT_BYTES:
        raise UsageError(f"{path}: not a CSV file, nor a spreadsheet that can be read; save it as 'CSV UTF-8'")
    return json.loads(done.output) or {"": ""}


def _main() -> None:
    from python_calamine import CalamineWorkbook

    book, sheets = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read())), {}
    for name in book.sheet_names:
        rows = book.get_sheet_by_name(name).to_python(skip_empty_area=False)
        csv.writer(buffer := io.StringIO()).writerows(map(_cell_text, row) for row in rows)
        sheets[name] = buffer.getvalue()
    json.dump(sheets, sys.stdout)


def _cell_text(value: object) -> str:
    """Every number is stored as a float, so the id 1001 arrives as 1001.0."""
    return f"{value:.15G}" if isinstance(value, float) else str(value)


if __name__ == "__main__":
    _main()
