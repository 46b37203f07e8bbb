"""Sets a mark by hand, or takes one back."""

import os
import re
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from judge import text
from judge.contest.names import choices
from judge.errors import UsageError
from judge.model.record import Cell
from judge.model.results import Result
from judge.storage.database import Database
from judge.storage.record import RecordStore
from judge.workflows.gradebook import Gradebook
from judge.workflows.lookup import find_people, find_problem

_MAX_REASON = 1000  # characters


class Marked(NamedTuple):
    author: str
    problem: str
    before: Result | None
    after: Result | None


def set_mark(db: Path, author: str, problem: str, points: str | None, reason: str) -> Marked:
    """With no `points`, it takes the mark back."""
    reason = " ".join(text.escape_surrogates(reason).split())
    if points is not None and not reason:
        raise UsageError("give the reason with --why; the student's letter shows it")
    if len(reason) > _MAX_REASON:
        raise UsageError(f"--why: longer than {_MAX_REASON:,} characters; shorten it")
    if not os.path.exists(db):
        raise UsageError(f"{db}: no such database; run `judge grade` first, or name one with --db")
    with Database(db, writable=True) as database, database.transaction():
        book = Gradebook(RecordStore(database))
        number = find_problem(book, problem)
        cell = Cell(_one_person(book, author), number)
        name, label, most = book.record.people[cell.person].name, book.labels[number], book.versions[number].max_score
        if points is None and not book.record.manual_mark(cell):
            raise UsageError(f"{name} has no mark set by hand for {label}; `judge history` lists those that were")
        if points is not None and book.live and number in book.served and book.live.contest.settings.rule == "icpc":
            raise UsageError(f"{label}: ICPC rules count no points; set the submission's verdict on the jury's pages")
        book.store.add_manual_mark(cell, None if points is None else _score(points, most), most, reason)
        return Marked(name, label, book.result(cell), Gradebook(book.store).result(cell))


def _one_person(book: Gradebook, name: str) -> int:
    found = find_people(book, name)
    if len(found) > 1:
        raise UsageError(
            f"{name}: {len(found)} students have this name or id; use {choices(book.record.people, found)}"
        )
    return found[0]


def _score(written: str, most: Fraction) -> Fraction:
    if not re.fullmatch(r"[0-9]{1,12}(\.[0-9]{1,12})?", written.strip()) or Fraction(written) > most:
        raise UsageError(f"{written[:40]}: POINTS must be a number from 0 to {float(most):g}, written as in 25 or 7.5")
    return Fraction(written)
