"""Finds the column for the marks, and their maximum, in a Moodle worksheet or a Canvas gradebook."""

import itertools
import re
from fractions import Fraction
from typing import NamedTuple

from judge import text
from judge.downloads.roster import Roster, find_columns, heading_key
from judge.errors import UsageError, suggestion

_CANVAS_ASSIGNMENT = re.compile(r"(.*)\s\((\d+)\)")
_MOODLE_HEADINGS = {"grade": ("Grade",), "maximum": ("Maximum Grade",)}
_NUMBER = re.compile(r"([0-9]{1,9}(?:[.,][0-9]{3})*?)(?:([.,])([0-9]{1,9}))?")


class MarkColumn(NamedTuple):
    position: int
    heading: str
    maximum: Fraction | None  # None if a Canvas gradebook gives none
    decimal_mark: str


def find_mark_column(roster: Roster, named: str | None, assignment: str) -> MarkColumn:
    """`named` is the value of --lms-column, and `assignment` is the name in the assignment file."""
    headings = roster.headings
    if "Section" in headings[2:] and headings[:2] in (["Student", "ID"], ["LastName", "FirstName"]):
        return _in_canvas(roster, named, assignment)
    if all(student.id_is_temporary for student in roster.students.values()):
        return _in_moodle(roster, named)
    raise UsageError(
        f"--lms-csv: {roster.table.path} is neither Moodle's grading worksheet nor Canvas's gradebook; give one of "
        "those as the roster. For a worksheet in another language, add --roster-columns "
        "'participant=HEADING,name=HEADING'"
    )


def _in_canvas(roster: Roster, named: str | None, assignment: str) -> MarkColumn:
    headings, rows = roster.headings, [row.cells for row in roster.table.rows]
    points = next((row for row in rows if row and "Points Possible" in _cell(row, 0)), [])
    columns = {
        index: heading
        for index, heading in enumerate(headings)
        if index > headings.index("Section") and heading and "read only" not in _cell(points, index)
        if _CANVAS_ASSIGNMENT.fullmatch(heading) or _number(_cell(points, index)) is not None or heading == named
    }
    path, wanted = roster.table.path, (named or assignment).casefold()
    found = [index for index, each in columns.items() if wanted in (each.casefold(), _title(each).casefold())]
    if not columns:
        raise UsageError(f"{path}: has no assignment's column; publish the assignment in Canvas, and export it again")
    if named and not found:
        raise UsageError(f"--lms-column {named}: {path} has no such assignment; {suggestion(named, columns.values())}")
    if len(found := found or list(columns)) > 1:
        titles = text.first_few([f"'{columns[index]}'" for index in found], 10)
        raise UsageError(f"{path}: name the assignment's column with --lms-column; it has {titles}")
    if (maximum := _cell(points, found[0])) and _number(maximum) is None:
        raise UsageError(f"{path}: the Points Possible of '{columns[found[0]]}' is not a number; export it again")
    return _column(roster, found[0], maximum)


def _in_moodle(roster: Roster, named: str | None) -> MarkColumn:
    headings, path = roster.headings, roster.table.path
    rows = [roster.table.rows[index].cells for index in roster.students]

    def is_maximum(index: int) -> bool:
        numbers = {_number(_cell(row, index)) for row in rows}
        return len(numbers) == 1 and None not in numbers

    def is_grade(index: int) -> bool:
        return all(not _cell(row, index) or _number(_cell(row, index)) is not None for row in rows)

    found = find_columns(headings, _MOODLE_HEADINGS)
    pairs = list(itertools.product(found["grade"], found["maximum"]))
    if not any(found.values()):  # in any language, the grade comes just before the maximum
        pairs = [pair for pair in itertools.pairwise(roster.unused_columns) if is_grade(pair[0])]
    if not (pairs := [(grade, maximum) for grade, maximum in pairs if is_maximum(maximum)]):
        raise UsageError(
            f"{path}: needs the column Grade, and the same number in each row of Maximum Grade; download the "
            "worksheet again, from an assignment that is graded by points and not by a scale"
        )
    grade, maximum = pairs[-1]
    if named and heading_key(named) != heading_key(headings[grade]):
        raise UsageError(f"--lms-column {named}: Moodle reads only the column '{headings[grade]}'; leave it out")
    return _column(roster, grade, _cell(rows[0], maximum))


def _column(roster: Roster, index: int, maximum: str) -> MarkColumn:
    """Moodle reads a number with the decimal mark of the teacher's language, which the maximum shows."""
    match = _NUMBER.fullmatch(maximum)
    usual = "," if roster.table.separator == ";" else "."
    return MarkColumn(index, roster.headings[index], _number(maximum) or None, (match and match[2]) or usual)


def _number(cell: str) -> Fraction | None:
    """As Canvas reads it: the last point or comma is the decimal mark."""
    match = _NUMBER.fullmatch(cell)
    return Fraction(f"{re.sub('[.,]', '', match[1])}.{match[3] or 0}") if match else None


def _title(heading: str) -> str:
    return match[1] if (match := _CANVAS_ASSIGNMENT.fullmatch(heading)) else heading


def _cell(row: list[str], index: int) -> str:
    return " ".join(row[index].split()) if index < len(row) else ""
