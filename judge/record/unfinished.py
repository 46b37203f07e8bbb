"""The cells that a `grade` has begun and not reported on, so that the next one can say which marks have moved."""

from collections.abc import Collection, Mapping
from fractions import Fraction

from judge.contest.state import Contest
from judge.model.record import Cell
from judge.model.results import Verdict
from judge.record.encoding import from_score, to_score
from judge.record.store import Assignment

Outcome = tuple[Verdict, Fraction | None] | None  # a cell's verdict and mark, if it has a row


def outcome_of(contest: Contest, cell: Cell) -> Outcome:
    found = contest.mark(cell)
    shown = found.awaited or found.submission
    if not (shown or found.by_hand or contest.teams[cell.person].listed_in):
        return None
    return shown.judging.verdict if shown and shown.judging else Verdict.UNJUDGED, found.final_score


def unfinished(assignment: Assignment) -> dict[Cell, Outcome]:
    """Each with its outcome as of the last `grade` that ran to its end."""
    query = "SELECT person, problem, stray, verdict, score FROM unfinished WHERE assignment = ? ORDER BY rowid DESC"
    return {
        Cell(assignment.contest.person(person), problem, stray): (Verdict(verdict), to_score(score))
        if verdict
        else None
        for person, problem, stray, verdict, score in assignment.store.database.rows(query, assignment.id)
    }


def begin(assignment: Assignment, outcomes: Mapping[Cell, Outcome]) -> None:
    rows = ((assignment.id, *cell, each and each[0], each and from_score(each[1])) for cell, each in outcomes.items())
    with assignment.store.database.transaction() as connection:
        connection.executemany("INSERT INTO unfinished VALUES (?, ?, ?, ?, ?, ?)", rows)


def finish(assignment: Assignment, cells: Collection[Cell]) -> None:
    query = "SELECT rowid, person, problem, stray FROM unfinished WHERE assignment = ?"
    with assignment.store.database.transaction() as connection:
        rows = connection.execute(query, (assignment.id,))
        done = [(row,) for row, person, *rest in rows if Cell(assignment.contest.person(person), *rest) in cells]
        connection.executemany("DELETE FROM unfinished WHERE rowid = ?", done)
