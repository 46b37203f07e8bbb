"""Moves work that was graded without a file into the assignment that it turns out to be for."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from judge.contest.state import Contest
from judge.model import record
from judge.model.contest import ContestConfig, ContestProblem, Team
from judge.model.record import Cell, Edition, Row, Submission, now
from judge.record.assignments import same_problem
from judge.record.store import Assignment, Store


class Adoption(NamedTuple):
    """What leaves an assignment that has no file."""

    submissions: set[int]
    marks: set[Cell]  # the cells whose marks by hand go
    people: set[int]


def unfiled_with(store: Store, problems: Sequence[ContestProblem]) -> dict[int, ContestConfig]:
    """The assignments without a file that have any of these problems."""
    return {
        number: config
        for number, config in store.configs().items()
        if not config.file and any(same_problem(store.database, config, each) for each in problems)
    }


def all_work(source: Contest) -> Adoption:
    return _adoption(source, set(source.submissions), set(source.marks_by_hand))


def work_of_download(
    source: Contest, problems: Collection[int], paths: Collection[str], named: Collection[int]
) -> Adoption:
    """The work in these PATHs, with its authors' corrections and marks by hand.

    So is that of a classmate who has nothing in another download: one whom this command `named`, or who has only
    a mark by hand. A PATH with work from most of the same authors is no correction, but another download.
    """
    cells = {cell for cell in (*source.cells, *source.marks_by_hand) if cell.problem in (*problems, 0)}
    authors: dict[str, set[int]] = defaultdict(set)
    for each in source.submissions.values():
        if each.cell in cells:
            authors[each.path].add(each.person)
    if not (found := set().union(*(authors[path] for path in paths))):
        return _adoption(source, set(), set())
    elsewhere = set().union(*(own for own in authors.values() if len(own) > 1 and own.isdisjoint(found)))
    people = found | (set(named) - elsewhere)
    if not elsewhere:
        people |= {cell.person for cell in cells} - set().union(*authors.values())
    others = {path for path, own in authors.items() if len(own) > 1 and 2 * len(own & found) > len(found)} - set(paths)
    ours = {cell: _from_download(source, cell, paths, others) for cell in cells if cell.person in people}
    marks = set()
    for cell in ours.keys() & source.marks_by_hand.keys():  # a mark goes with the last submission before it
        last = max((each.last_submission for each in source.marks_by_hand[cell]), default=0)
        before = [number for number in source.cells.get(cell, ()) if number <= last]
        if not before or before[-1] in ours[cell]:
            marks.add(cell)
    return _adoption(source, set().union(*ours.values()), marks)


def _from_download(source: Contest, cell: Cell, paths: Collection[str], others: Collection[str]) -> set[int]:
    """The cell's submissions but for those of the `others`. A correction goes with the download before it."""
    found, is_ours = set(), True
    for number in source.cells.get(cell, ()):
        path = source.submissions[number].path
        if is_ours := path in paths or (is_ours and path not in others):
            found.add(number)
    together = [set(each.submissions) for each in source.hand_ins.get(cell, ())]  # what one command found stays whole
    while split := [each for each in together if each & found and not each <= found]:
        found.update(*split)
    return found


def _adoption(source: Contest, submissions: set[int], marks: set[Cell]) -> Adoption:
    people = {source.submissions[number].person for number in submissions} | {cell.person for cell in marks}
    return Adoption(submissions, marks, people)


def teams_that_go(source: Contest, going: Adoption, problems: Collection[int]) -> list[Team]:
    """Those whose work it is; and the absent too, if nothing of these problems stays."""
    is_emptied = not _problems_that_stay(source, going).intersection(problems)
    return [
        Team("", team.name, person=team.person, listed_in=team.listed_in)
        for team in source.participants()
        if team.person in going.people or (is_emptied and not source.submissions_of(team.person))
    ]


def adopt(source: Assignment, target: Assignment, going: Adoption) -> None:
    """The target must already have the teams that go, and the problems."""
    store, contest, config = source.store, source.contest, source.contest.config
    store.hand_over(list(_rows_of(source, going)), target.id)
    gone = target.contest.problems.keys() - _problems_that_stay(contest, going)
    source.add(record.Adopted(tuple(sorted(going.submissions)), tuple(sorted(going.marks)), time=now()))
    source.catch_up()
    left = (contest.teams[person] for person in sorted(going.people))
    source.add(
        Edition(
            config=replace(
                config,
                problems=tuple(each for each in config.problems if each.number not in gone),
                former_problems=(*config.former_problems, *(each for each in config.problems if each.number in gone)),
            ),
            teams=tuple(replace(team, listed_in="") for team in left if not contest.submissions_of(team.person)),
        )
    )
    target.catch_up()


def _problems_that_stay(source: Contest, going: Adoption) -> set[int]:
    with_work = {each.problem for each in source.submissions.values() if each.id not in going.submissions}
    return with_work | {cell.problem for cell, rows in source.marks_by_hand.items() if rows and cell not in going.marks}


def _rows_of(source: Assignment, going: Adoption) -> Iterator[Row]:
    """Everything in the journal about it, in order."""
    for _, _, row in source.store.changes(source.id):
        match row:
            case Submission():
                is_wanted = row.id in going.submissions
            case record.HandIn():
                is_wanted = row.submissions[0] in going.submissions
            case record.MarkByHand():
                is_wanted = Cell(source.contest.person(row.person), row.problem) in going.marks
            case record.Judging() | record.Corrects() | record.FoundAgain() | record.Withdrawn():
                is_wanted = row.submission in going.submissions
            case _:
                is_wanted = isinstance(row, record.Merged)
        if is_wanted:
            yield row
