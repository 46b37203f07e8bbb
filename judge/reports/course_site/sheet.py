"""The teacher's own worksheet or gradebook, with each student's total in one column and nothing else changed."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction

from judge import text
from judge.downloads.roster import Roster
from judge.errors import UsageError
from judge.model.people import Author
from judge.model.results import Report
from judge.reports.course_site.columns import MarkColumn
from judge.reports.totals import max_scores, standings
from judge.reports.wording import full_name
from judge.text import decimal

_PENDING = "the grade of {} is left as it was, since some of their work could not be judged yet"
_EXCUSED = "{} is marked EX, for excused, so that is left as it was"
_NO_POINTS = "{} handed in something that could not be judged, which earns no points"
_REPLACED = "another grade is replaced for {}"
_NO_ROW = "there is no row for {}, so their marks are not in it"


def filled_sheet(
    report: Report, roster: Roster, column: MarkColumn, authors: Mapping[int, Author], warn: Callable[[str], None]
) -> tuple[bytes, str]:
    """The file, and a sentence on what was filled in. `authors` are by row."""
    problems = max_scores(report)
    if not (most := sum(problems.values(), Fraction())):
        raise UsageError("--lms-csv: the problems have no points to scale; set `points` in their problem.yaml")
    if column.maximum is None:
        warn(f"'{column.heading}' has no Points Possible, so the marks are not scaled")
    rows = {(author.name, author.id): row for row, author in authors.items()}
    changes: dict[int, dict[int, str]] = {}
    doubts: dict[str, list[str]] = {}
    for student in standings(report.results):
        row, found = rows.get((student.author, student.author_id)), []
        before = "" if row is None else "".join(roster.table.rows[row].cells[column.position :][:1]).strip()
        if row is None:
            if student.total is not None:
                found.append(_NO_ROW)
        elif any(result.pending for result in student.results):
            found.append(_PENDING)
        elif student.total is not None and before.upper() == "EX":
            found.append(_EXCUSED)
        else:
            if any(each.score is None and not each.is_absent for each in student.results):
                found.append(_NO_POINTS)
            if student.total is not None:
                grade = _grade(student.total * (column.maximum or most) / most, column)
                if before not in ("", grade):
                    found.append(_REPLACED)
                changes[row] = {column.position: grade}
        for doubt in found:
            doubts.setdefault(doubt, []).append(full_name(student.author, student.author_id))
    for doubt, names in doubts.items():
        warn(doubt.format(text.first_few(names)))
    scale = f", scaled to {decimal(column.maximum)}" if column.maximum else ""
    return roster.table.with_cells(changes), (
        f"'{column.heading}' filled in for {len(changes):,} of {text.count(len(roster.students), 'student')}: "
        f"{text.first_few(list(problems))}, out of {decimal(most)}{scale}"
    )


def _grade(value: Fraction, column: MarkColumn) -> str:
    """With two decimals, as both sites show it. Moodle skips a grade that is below 0 or above the maximum."""
    hundredths = max(math.floor(value * 100 + Fraction(1, 2)), 0)
    if column.maximum:
        hundredths = min(hundredths, math.floor(column.maximum * 100))
    return f"{hundredths // 100}{column.decimal_mark}{hundredths % 100:02}"
