"""Which part of a database a report covers."""

import itertools
import os
from collections.abc import Callable
from typing import NamedTuple

from judge.contest.hand_ins import cells_with_work
from judge.errors import UsageError
from judge.importers.contest_file import ContestFile
from judge.model.record import Cell
from judge.problems import locate
from judge.workflows.assignment import graded_with
from judge.workflows.gradebook import Gradebook
from judge.workflows.lookup import find_problem


class Selection(NamedTuple):
    problems: list[int]
    cells: list[Cell]


def everything(book: Gradebook) -> Selection:
    """Leaves out a problem with no results, once the file or the command that named it no longer does."""
    cells, latest = book.cells(), {each.file: each.problems for each in book.record.assignments}
    named = {*book.served, *(cell.problem for cell in cells), *itertools.chain(*latest.values())}
    return Selection([problem for problem in book.versions if problem in named], cells)


def of_problems(book: Gradebook, name: str) -> Selection:
    """`name` is one problem, or a folder of problems."""
    return _on(book, [find_problem(book, each) for each in (locate.members(name) if os.path.isdir(name) else [name])])


def of_file(book: Gradebook, file: ContestFile, warn: Callable[[str], None]) -> Selection:
    if assignment := graded_with(book, file):
        if assignment.settings != file.settings:
            warn(f"{file.path} has changed since it was last graded, and the marks do not show that; grade it again")
        problems, cells = _on(book, list(assignment.problems))
        return Selection(problems, [cell for cell in cells if cell.person in assignment.people])
    if book.live and book.live.contest.settings.id == file.settings.id:
        return _on(book, book.served)
    raise UsageError(f"{file.path}: has not been graded or served into this database; name its own with --db")


def is_one_assignment(book: Gradebook) -> bool:
    """Whether a single command or contest had all of the database's problems, so that their sum is a mark."""
    problems, lists = (
        set(everything(book).problems),
        [book.served, *(each.problems for each in book.record.assignments)],
    )
    return len(problems) == 1 or any(map(problems.issubset, lists))


def _on(book: Gradebook, problems: list[int]) -> Selection:
    work = cells_with_work(book.record, problems, ())
    return Selection(problems, [cell for cell in book.cells() if cell.problem in problems or cell in work])
