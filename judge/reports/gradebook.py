"""A CSV gradebook, escaped so that a spreadsheet takes no text for a formula, a number or a date."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

from judge.model.results import Report, Result, Verdict
from judge.reports.totals import Standing
from judge.reports.wording import remarks, students_by_name
from judge.text import decimal, natural_key, one_line

_BOM = "\ufeff"  # without it Excel assumes the system's code page
_LONGEST_REASON = 200
_LONGEST_TEXT = 16_000  # Excel's cell holds 32,767 UTF-16 units
# Where the list separator is a semicolon, Excel starts a cell after each one, whatever the quoting.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')
# Excel would turn 007 into 7, 12E3 into 12000 and 3-4 into a date, and round off a 16th digit.
_MISREAD_AS_NUMBER = re.compile(r"0\d+|\d{16,}|\d+[eE][-+]?\d+|\d+([-/:.,]\d+){1,2}")


def gradebook_csv(report: Report) -> Iterator[str]:
    problems = sorted({result.problem for result in report.results if result.problem is not None}, key=natural_key)
    headers = [text_cell(f"{problem} {column}") for problem in problems for column in ("score", "verdict")]
    totals = [text_cell(f"{name} total") for name in report.assignments]
    yield _BOM + _line(["author", "id", "total", *totals, *headers, "notes"])
    for student in students_by_name(report):
        yield _line(_cells(student, report.assignments, problems))


def _cells(student: Standing, assignments: Iterable[str], problems: list[str]) -> Iterator[str]:
    yield text_cell(student.author)
    yield text_cell(student.author_id or "")
    for total in (student.total, *map(student.total_of, assignments)):
        yield "" if total is None else decimal(total)
    for problem in problems:
        result = student.on(problem)
        yield "" if result is None or result.score is None else decimal(result.score)
        yield "" if result is None else result.verdict
    yield text_cell(" | ".join(filter(None, map(_note, student.results))))


def _note(result: Result) -> str:
    parts = remarks(result)
    if result.score is None or result.verdict is Verdict.CE:
        parts.append(_shortened(one_line(result.message), _LONGEST_REASON) or result.verdict)
    subject = result.problem or result.submission
    return (f"{subject}: " if subject and parts else "") + ", ".join(parts)


def text_cell(text: str) -> str:
    """Adds an apostrophe where a spreadsheet would read the text as a formula, a number or a date."""
    text = one_line(text)
    return _shortened(f"'{text}" if _MISREAD_AS_NUMBER.fullmatch(text) else _BEFORE_FORMULA.sub("'", text))


def _shortened(text: str, longest: int = _LONGEST_TEXT) -> str:
    return text[:longest] + ("..." if len(text) > longest else "")


def _line(cells: Iterable[str]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue()
