"""Sets a mark by hand, or takes one back."""

import re
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from judge import text
from judge.contest.files.contest_file import ContestFile
from judge.contest.scoreboard import ranks_by_points
from judge.errors import UsageError
from judge.model.contest import Team
from judge.model.record import Cell, MarkByHand, now
from judge.model.results import Result
from judge.record.assignments import described
from judge.record.course import Course, open_course
from judge.record.enrolment import add_edition
from judge.record.gradebook import Gradebook
from judge.record.people import choices

_MAX_REASON = 1000  # characters


class Marked(NamedTuple):
    before: Result
    after: Result


def set_mark(
    db: Path,
    file: ContestFile | None,
    author: str,
    problem: str,
    points: str | None,
    reason: str,
    warn: Callable[[str], None],
) -> Marked:
    """With no `points`, it takes the mark back."""
    reason = " ".join(text.escape_surrogates(reason).split())
    if points is not None and not reason:
        raise UsageError("give the reason with --why; the student's letter shows it")
    if len(reason) > _MAX_REASON:
        raise UsageError(f"--why: longer than {_MAX_REASON:,} characters; shorten it")
    with open_course(db, warn, file, writable=True) as course:
        book, cell = _named_cell(course, [course.book_of(file)] if file else course.books(), author, problem)
        contest, name, label = book.contest, course.people[cell.person].name, book.label(cell.problem)
        if points is None and not contest.mark_by_hand(cell):
            raise UsageError(f"{name} has no mark set by hand for {label}; `judge history` lists those that were")
        if points is not None and not ranks_by_points(contest):
            raise UsageError(f"{label}: ICPC rules count no points; set the submission's verdict on the jury's pages")
        if cell.person not in contest.teams:
            add_edition(
                course.store, book.assignment, contest.config, [Team("", name, person=cell.person)], lambda _: None
            )
        before, most = book.result(cell), contest.problems[cell.problem].max_score
        score, last = None if points is None else _score(points, most), max(contest.submissions, default=0)
        book.assignment.add(MarkByHand(cell.person, cell.problem, score, most, reason, last, time=now()))
        book.assignment.catch_up()
        return Marked(before, book.result(cell))


def _named_cell(course: Course, books: list[Gradebook], author: str, problem: str) -> tuple[Gradebook, Cell]:
    """Of several assignments with the problem, it is in the one that the person takes part in."""
    found = course.problem_named(problem, books)
    people = course.people_named(author, [book for book, _ in found])
    if len(people) > 1:
        raise UsageError(f"{author}: {len(people)} students have this name or id; use {choices(course.people, people)}")
    found = [(book, number) for book, number in found if book.contest.takes_part(people[0])] or found
    if len(found) > 1:
        names = text.first_few([described(book.contest.config) for book, _ in found], 10)
        raise UsageError(f"{problem}: is in {len(found)} assignments; name one with --assignment: {names}")
    return found[0][0], Cell(people[0], found[0][1])


def _score(written: str, most: Fraction) -> Fraction:
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,12})?", written.strip()) or Fraction(written) > most:
        raise UsageError(f"{written[:40]}: POINTS must be a number from 0 to {float(most):g}, written as in 25 or 7.5")
    return Fraction(written)
