"""Moves work that was graded without a file into the assignment that it turns out to be for."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from judge.contest.state import Contest
from judge.model import record
from judge.model.contest import ContestConfig, ContestProblem, Team
from judge.model.record import Cell, Edition, Row, Submission, now
from judge.record.assignments import same_problem
from judge.record.store import Assignment, Store


def unfiled_with(store: Store, problems: Sequence[ContestProblem]) -> dict[int, ContestConfig]:
    """The assignments without a file that have any of these problems."""
    return {
        number: config
        for number, config in store.configs().items()
        if not config.file and any(same_problem(store.database, config, each) for each in problems)
    }


def cells_of_download(
    source: Contest, problems: Collection[int], paths: Collection[str], named: Collection[int]
) -> set[Cell]:
    """The work in these PATHs, with its authors' corrections and marks by hand.

    So is that of a classmate who has nothing in another download: one whom this command `named`, or who has only
    a mark by hand.
    """
    cells = {cell for cell in (*source.cells, *source.marks_by_hand) if cell.problem in (*problems, 0)}
    authors: dict[str, set[int]] = defaultdict(set)
    for each in source.submissions.values():
        if each.cell in cells:
            authors[each.path].add(each.person)
    if not (found := set().union(*(authors[path] for path in paths))):
        return set()
    elsewhere = set().union(*(own for own in authors.values() if len(own) > 1 and own.isdisjoint(found)))
    with_work = set().union(*authors.values())
    people = found | (set(named) - elsewhere)
    if not elsewhere:
        people |= {cell.person for cell in cells} - with_work
    return {cell for cell in cells if cell.person in people}


def teams_that_go(source: Contest, cells: Collection[Cell], problems: Collection[int]) -> list[Team]:
    """Those whose cells these are; and the absent too, if nothing of these problems stays."""
    people = {cell.person for cell in cells}
    is_emptied = not _problems_that_stay(source, cells).intersection(problems)
    return [
        Team("", team.name, person=team.person, listed_in=team.listed_in)
        for team in source.participants()
        if team.person in people or (is_emptied and not source.submissions_of(team.person))
    ]


def adopt(source: Assignment, target: Assignment, cells: Collection[Cell]) -> None:
    """The target must already have the teams that go, and the problems."""
    store, contest, config = source.store, source.contest, source.contest.config
    store.hand_over(list(_rows_of(source, cells)), target.id)
    gone = target.contest.problems.keys() - _problems_that_stay(contest, cells)
    source.add(record.Adopted(tuple(sorted(cells)), time=now()))
    source.catch_up()
    left = (contest.teams[person] for person in sorted({cell.person for cell in cells}))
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


def _problems_that_stay(source: Contest, going: Collection[Cell]) -> set[int]:
    cells = [cell for table in (source.cells, source.marks_by_hand) for cell, rows in table.items() if rows]
    return {cell.problem for cell in cells if cell not in going}


def _rows_of(source: Assignment, cells: Collection[Cell]) -> Iterator[Row]:
    """Everything in the journal about these cells, in order."""
    contest = source.contest
    submissions = {number for cell in cells for number in contest.cells.get(cell, ())}
    for _, _, row in source.store.changes(source.id):
        match row:
            case Submission():
                is_wanted = row.id in submissions
            case record.HandIn():
                is_wanted = row.submissions[0] in submissions
            case record.MarkByHand():
                is_wanted = Cell(contest.person(row.person), row.problem) in cells
            case record.Judging() | record.Corrects() | record.FoundAgain() | record.Withdrawn():
                is_wanted = row.submission in submissions
            case _:
                is_wanted = isinstance(row, record.Merged)
        if is_wanted:
            yield row
