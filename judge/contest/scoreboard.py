"""Ranks the teams. After a change, only the rows of the teams that it touched are scored again."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from fractions import Fraction
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.contest.marks import Mark, Work, mark
from judge.contest.state import Contest
from judge.model.contest import ContestProblem, Phase, Team, TeamGroup
from judge.model.live import BoardCell, BoardRow, Scoreboard
from judge.model.record import Cell, Judging

_EMPTY = BoardCell()
Merit = tuple[Fraction | int, ...]  # the lowest is the best


class _Scored(NamedTuple):
    row: BoardRow  # without its rank, and with no cell marked as first
    merit: Merit
    place: tuple[object, ...]  # orders the rows
    claims: dict[int, tuple[timedelta, bool]]  # by column: how soon it solved the problem (True) or may have (False)


class Ranking:
    """The jury's scoreboard, or the public's."""

    def __init__(
        self, contest: Contest, public: bool, judgings: Mapping[int, Judging] | None = None, thaws: bool = True
    ) -> None:
        """`judgings` stand in for the real ones, to preview a rejudge. Unless it `thaws`, it stays frozen for good."""
        self._contest = contest
        self._public = public
        self._judgings = judgings or {}
        self._hides = contest.schedule.hides if thaws else contest.schedule.is_in_freeze
        self._scored: dict[int, _Scored] = {}
        self._board: Scoreboard | None = None
        self._is_current = False

    def forget(self, person: int | None = None) -> None:
        """Call it when a team's submissions change, or with nobody when anything else does."""
        self._is_current = False
        if person is None:
            self._scored.clear()
        else:
            self._scored.pop(person, None)

    def previewing(self, judgings: Mapping[int, Judging]) -> "Ranking":
        """The ranking if these judgings stood. It shares the rows of the teams that they do not touch."""
        preview = Ranking(self._contest, self._public, judgings)
        preview._scored = dict(self._scored)
        for number in judgings:
            preview.forget(self._contest.submissions[number].person)
        return preview

    def scoreboard(self, phase: Phase) -> Scoreboard:
        """Gives the same object until its content changes, so a hidden verdict does not even change that."""
        if not (self._board and self._is_current and self._board.phase == phase):
            board = self._build(phase)
            self._board, self._is_current = self._board if self._board == board else board, True
        assert self._board
        return self._board

    def row(self, team: Team) -> BoardRow:
        """One team's row with no rank, even if the team is hidden."""
        return self._scored_row(team).row

    def _scored_row(self, team: Team) -> _Scored:
        if team.person not in self._scored:
            self._scored[team.person] = self._score(team)
        return self._scored[team.person]

    def _build(self, phase: Phase) -> Scoreboard:
        contest = self._contest
        scored = [self._scored_row(team) for team in contest.participants() if not team.hidden]
        scored.sort(key=attrgetter("place"))
        categories = itertools.groupby(scored, attrgetter("row.category"))
        rows = (row for _, own in categories for row in _ranked(list(own)))
        problems = tuple(contest.problems.values())
        if self._public and not phase.started:
            rows, problems = (replace(row, cells=()) for row in rows), ()
        in_use = {group for each in scored for group in each.row.team.groups}
        return Scoreboard(
            settings=contest.settings,
            by_points=ranks_by_points(contest),
            phase=phase,
            frozen=self._public and phase.is_frozen,
            problems=problems,
            rows=tuple(rows),
            groups=tuple(group for group in contest.config.groups if group.id in in_use),
        )

    def _score(self, team: Team) -> _Scored:
        contest, by_points = self._contest, ranks_by_points(self._contest)
        cells, claims = [], {}
        for column, problem in enumerate(contest.problems):
            cell = Cell(team.person, problem)
            if cell not in contest.cells and cell not in contest.marks_by_hand:
                cells.append(_EMPTY)
                continue
            work = self._as_seen(contest.work(cell))
            found = mark(work)
            cells.append(_board_cell(found))
            if not by_points and found.pending:
                pending = (each.time for each in work.submissions if each.is_pending and contest.counts(each))
                claims[column] = _elapsed(work, min(pending, default=work.submissions[0].time)), False
            elif not by_points and found.solved and found.submission:
                claims[column] = _elapsed(work, found.submission.time), True
        names = (each.name for each in contest.config.organizations if each.id == team.organization)
        row = BoardRow(
            rank=0,
            category=max((each.category for each in contest.config.groups if each.id in team.groups), default=0),
            team=team,
            organization=next(names, None),
            solved=0,
            penalty=0,
            score=Fraction(),
            minute=None,
            cells=(),
        )
        row = with_cells(row, cells, contest.problems.values(), by_points)
        return _Scored(row, merit(row, by_points), place(row, by_points), claims)

    def _as_seen(self, work: Work) -> Work:
        contest, submissions = self._contest, work.submissions
        if self._judgings:
            submissions = [replace(each, judging=self._judgings.get(each.id, each.judging)) for each in submissions]
        if not self._public:
            return work._replace(submissions=submissions)
        submissions = [
            replace(each, judging=None) if self._hides(each.time, each.person) and contest.counts(each) else each
            for each in submissions
        ]
        is_hidden = work.by_hand and self._hides(work.by_hand.time)
        return work._replace(submissions=submissions, by_hand=None if is_hidden else work.by_hand)


def with_cells(
    row: BoardRow, cells: Sequence[BoardCell], problems: Iterable[ContestProblem], by_points: bool
) -> BoardRow:
    """The row with these cells, and their totals."""
    weights = (1 if by_points else problem.weight for problem in problems)
    return replace(
        row,
        solved=sum(weight for cell, weight in zip(cells, weights, strict=True) if cell.solved),
        penalty=sum(cell.penalty for cell in cells),
        score=sum((cell.score for cell in cells if cell.score), Fraction()),
        minute=max((cell.minute for cell in cells if cell.minute is not None), default=None),
        cells=tuple(cells),
    )


def merit(row: BoardRow, by_points: bool) -> Merit:
    """Teams of one category with the same merit share a rank."""
    if not by_points:
        return -row.solved, row.penalty, row.minute or 0
    return (-row.score.numerator if row.score.denominator == 1 else -row.score,)  # integers compare much faster


def place(row: BoardRow, by_points: bool) -> tuple[object, ...]:
    """The key by which the rows are sorted."""
    return row.category, merit(row, by_points), text.natural_key(row.team.name), row.team.id


def _ranks(merits: Iterable[Merit]) -> Iterator[int]:
    """As in 1, 1, 3."""
    rank, last = 0, None
    for position, own in enumerate(merits, 1):
        if own != last:
            rank, last = position, own
        yield rank


def _ranked(scored: list[_Scored]) -> Iterator[BoardRow]:
    """One category's rows, with their ranks and the first solves."""
    earliest: dict[int, tuple[timedelta, bool]] = {}
    for each in scored:
        for column, claim in each.claims.items():
            if column not in earliest or claim < earliest[column]:
                earliest[column] = claim
    first_solves = {(column, claim) for column, claim in earliest.items() if claim[1]}
    for each, rank in zip(scored, _ranks(each.merit for each in scored), strict=True):
        cells = each.row.cells
        if not first_solves.isdisjoint(each.claims.items()):
            firsts = [column for column, _ in first_solves.intersection(each.claims.items())]
            cells = tuple(replace(cell, first=column in firsts) for column, cell in enumerate(cells))
        yield replace(each.row, rank=rank, cells=cells)


def _elapsed(work: Work, time: datetime) -> timedelta:
    assert work.settings.start
    return time - work.settings.start


def ranks_by_points(contest: Contest) -> bool:
    """Work that was only graded has no minutes to rank by."""
    return contest.settings.rule != "icpc" or not contest.config.first_served


def by_category(board: Scoreboard) -> list[tuple[BoardRow, ...]]:
    """The rows of each category. The first is the main ranking, which gives the winner and the medals."""
    return [tuple(rows) for _, rows in itertools.groupby(board.rows, attrgetter("category"))] or [()]


def of_group(board: Scoreboard, group: TeamGroup) -> Scoreboard:
    """Only this group's teams, ranked among themselves. Categories stay apart, so a guest takes no place."""
    rows: list[BoardRow] = []
    for category in by_category(board):
        own = [row for row in category if group.id in row.team.groups]
        ranks = _ranks(merit(row, board.by_points) for row in own)
        rows += (replace(row, rank=rank) for row, rank in zip(own, ranks, strict=True))
    return replace(board, rows=tuple(rows))


def only_own_row(board: Scoreboard, own: BoardRow | None, problems: tuple[ContestProblem, ...]) -> Scoreboard:
    """The scoreboard for one who may see no other team. It tells nothing of them, not even by a rank."""
    return replace(board, frozen=False, problems=problems, rows=(replace(own, rank=1),) if own else (), groups=())


def _board_cell(found: Mark) -> BoardCell:
    if not (found.tries or found.pending or found.by_hand):
        return _EMPTY
    return BoardCell(
        judged=found.tries or int(found.by_hand is not None),
        pending=found.pending,
        solved=found.solved,
        score=found.score or Fraction(),
        minute=found.minute,
        penalty=found.penalty,
    )
