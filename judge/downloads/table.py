"""Reads a CSV file or a spreadsheet as a table, and writes it back with some cells changed."""

import csv
import io
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from judge import text
from judge.downloads.spreadsheet import is_spreadsheet, sheets_as_csv
from judge.errors import UsageError

_MAX_BYTES = 1 << 24
_MAX_TITLE_ROWS = 30
_MAX_HEADER_LENGTH = 100_000


class Row(NamedTuple):
    line: int  # where it starts, from 1
    cells: list[str]
    source: str  # exactly as in the file, with its line end


class Table(Struct, frozen=True):
    path: Path
    encoding: str  # a spreadsheet counts as UTF-8 CSV
    separator: str
    preamble: str  # what comes before the headings: a byte order mark and title rows
    rows: list[Row]  # the first holds the headings

    def with_cells(self, changes: Mapping[int, Mapping[int, str]]) -> bytes:
        """The file with new values, by row and then by column. Every other cell keeps its bytes."""
        rows = (self._changed(row, changes[n]) if n in changes else row.source for n, row in enumerate(self.rows))
        return (self.preamble + "".join(rows)).encode(self.encoding, errors="replace")

    def _changed(self, row: Row, values: Mapping[int, str]) -> str:
        body, separator = row.source.rstrip("\r\n"), re.escape(self.separator)
        cells = re.findall(rf'((?: *"(?:[^"]|"")*")?[^{separator}]*){separator}', body + self.separator)
        cells += [""] * (max(values, default=0) + 1 - len(cells))
        for column, value in values.items():
            needs_quotes = re.search(rf'["\r\n{separator}]', value)
            cells[column] = '"{}"'.format(value.replace('"', '""')) if needs_quotes else value
        return self.separator.join(cells) + row.source[len(body) :]


def read_table(
    path: Path, encoding: str | None, score: Callable[[list[str]], int], warn: Callable[[str], None]
) -> Table:
    """The headings are the first of the rows near the top to which `score` gives the most."""
    data = text.read_bounded(path, str(path), _MAX_BYTES, "the limit for a roster", "the roster cannot be read ({})")
    if is_spreadsheet(data):
        sheets = sheets_as_csv(path, data)
        usable = [name for name, content in sheets.items() if _find_headings(_lines(content), score).score]
        if len(usable) > 1:
            warn(f"{path}: only the sheet '{usable[0]}' was read; to use '{usable[1]}', save it as a file of its own")
        content, encoding = sheets[(usable or list(sheets))[0]], "utf-8"
    else:
        content, encoding = _decode(path, data, encoding, warn)
    mark = "\ufeff" if content.startswith("\ufeff") else ""
    lines = _lines(content.removeprefix(mark))
    _, start, separator = _find_headings(lines, score)
    return Table(path, encoding, separator, mark + "".join(lines[:start]), _rows(path, lines, start, separator))


def _decode(path: Path, data: bytes, named: str | None, warn: Callable[[str], None]) -> tuple[str, str]:
    """The text, and its encoding."""
    detected = text.encoding_of(data)
    has_mark = text.strip_bom(data) != data
    encoding = detected if has_mark or not named else named
    remedy = "name its encoding, as in --encoding cp1250 or --encoding gbk, or save it as 'CSV UTF-8'"
    try:
        content = data.decode(encoding)
    except LookupError:
        raise UsageError(f"--encoding {named}: no such encoding; examples are cp1250, cp1251, gbk and cp932") from None
    except UnicodeError:
        raise UsageError(f"{path}: cannot be read as {encoding}; {remedy}") from None
    if "\0" in content:
        raise UsageError(f"{path}: not a CSV file or a spreadsheet; save it as 'CSV UTF-8'")
    if not named and detected == "cp1252":
        warn(f"{path}: not Unicode, so read as Windows-1252, as in '{_example(content)}'; if that is wrong, {remedy}")
    elif detected == "utf-8" and content != data.decode(errors="replace"):
        warn(f"{path}: looks like UTF-8, but was read as {named}, as in '{_example(content)}'; try without --encoding")
    return content, encoding


def _example(content: str) -> str:
    """The first cell that is not ASCII."""
    return next((cell[:40] for cell in re.split(r'[,;\t|"\r\n]', content) if not cell.isascii()), "")


def _lines(content: str) -> list[str]:
    return list(io.StringIO(content, newline=""))


class _Headings(NamedTuple):
    score: int
    line: int  # from 0
    separator: str


def _find_headings(lines: list[str], score: Callable[[list[str]], int]) -> _Headings:
    best, best_rank = _Headings(0, 0, ","), (0, 0, 0)
    for index, line in enumerate(lines[:_MAX_TITLE_ROWS]):
        for separator in ",;\t|":
            cells = next(csv.reader([line[:_MAX_HEADER_LENGTH]], delimiter=separator, skipinitialspace=True), [])
            if (rank := (score(cells), -index, len(cells))) > best_rank:
                # With one column, the comma in `Lee, Ann` is not a separator.
                best, best_rank = _Headings(rank[0], index, separator if len(cells) > 1 else "\t"), rank
    return best


def _rows(path: Path, lines: list[str], start: int, separator: str) -> list[Row]:
    # The blank line at the end is a row of its own, unless a quote was left open.
    csv.field_size_limit(max(csv.field_size_limit(), _MAX_BYTES))  # Moodle puts a whole online text into one cell
    reader = csv.reader([*lines[start:], "\n"], delimiter=separator, skipinitialspace=True)
    rows, first = [], start
    try:
        for cells in reader:
            end = start + reader.line_num
            if cells and end > len(lines):
                raise csv.Error("a quote is never closed")
            rows.append(Row(first + 1, cells, "".join(lines[first:end])))
            first = end
    except csv.Error as error:
        raise UsageError(f"{path}:{first + 1}: {error}; mend the quotes, or save it again as CSV") from None
    return rows[:-1] or rows
