"""Ranks the teams. After a change, only the rows of the teams that it touched are scored again."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.contest.marks import Mark, Work, mark
from judge.contest.state import Contest
from judge.model.contest import Phase, Team
from judge.model.live import BoardCell, BoardRow, Scoreboard
from judge.model.record import Cell, Judging

_EMPTY = BoardCell()


class _Scored(NamedTuple):
    row: BoardRow  # without its rank, and with no cell marked as first
    merit: tuple[Fraction | int, ...]  # the lowest is the best
    name: object  # orders the teams that share a rank
    claims: dict[int, tuple[datetime, bool]]  # by column: when it solved the problem (True) or may have (False)


class Ranking:
    """The jury's scoreboard, or the public's. `judgings` stand in for the real ones, to preview a rejudge."""

    def __init__(self, contest: Contest, public: bool, judgings: Mapping[int, Judging] | None = None) -> None:
        self._contest = contest
        self._public = public
        self._judgings = judgings or {}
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
        scored.sort(key=lambda each: (each.merit, each.name))
        rows, problems = self._ranked(scored), tuple(contest.problems.values())
        if self._public and not phase.started:
            rows, problems = (replace(row, cells=()) for row in rows), ()
        before = {row.team.id: row for row in self._board.rows} if self._board else {}
        return Scoreboard(
            settings=contest.settings,
            by_points=ranks_by_points(contest),
            phase=phase,
            frozen=self._public and phase.is_frozen,
            problems=problems,
            rows=tuple(old if (old := before.get(row.team.id)) and old == row else row for row in rows),
        )

    def _ranked(self, scored: list[_Scored]) -> Iterable[BoardRow]:
        earliest: dict[int, tuple[datetime, bool]] = {}
        for each in scored:
            for column, claim in each.claims.items():
                earliest[column] = min(claim, earliest.get(column, claim))
        rank = 0
        for place, each in enumerate(scored, 1):
            if place == 1 or each.merit != scored[place - 2].merit:
                rank = place
            cells = each.row.cells
            if firsts := {column for column, claim in each.claims.items() if claim[1] and claim == earliest[column]}:
                cells = tuple(replace(cell, first=column in firsts) for column, cell in enumerate(cells))
            yield replace(each.row, rank=rank, cells=cells)

    def _score(self, team: Team) -> _Scored:
        contest, by_points = self._contest, ranks_by_points(self._contest)
        cells, claims = [], {}
        for column, problem in enumerate(contest.problems):
            work = self._as_seen(contest.work(Cell(team.person, problem)))
            found = mark(work)
            cells.append(_board_cell(found))
            if not by_points and found.pending:
                pending = (each.time for each in work.submissions if each.is_pending and contest.counts(each))
                claims[column] = min(pending, default=work.submissions[0].time), False
            elif not by_points and found.solved and found.submission:
                claims[column] = found.submission.time, True
        names = (each.name for each in contest.config.organizations if each.id == team.organization)
        row = BoardRow(
            rank=0,
            team=team,
            organization=next(names, None),
            solved=sum(cell.solved for cell in cells),
            penalty=sum(cell.penalty for cell in cells),
            score=sum((cell.score for cell in cells if cell.score), Fraction()),
            minute=max((cell.minute for cell in cells if cell.minute is not None), default=None),
            cells=tuple(cells),
        )
        merit = (-row.score,) if by_points else (-row.solved, row.penalty, row.minute or 0)
        return _Scored(row, merit, (text.natural_key(team.name), team.id), claims)

    def _as_seen(self, work: Work) -> Work:
        contest, submissions = self._contest, work.submissions
        if self._judgings:
            submissions = [replace(each, judging=self._judgings.get(each.id, each.judging)) for each in submissions]
        if not self._public:
            return work._replace(submissions=submissions)
        submissions = [
            replace(each, judging=None) if contest.is_frozen(each) and contest.counts(each) else each
            for each in submissions
        ]
        is_hidden = work.by_hand and contest.schedule.hides(work.by_hand.time)
        return work._replace(submissions=submissions, by_hand=None if is_hidden else work.by_hand)


def ranks_by_points(contest: Contest) -> bool:
    """Work that was only graded has no minutes to rank by."""
    return contest.settings.rule != "icpc" or not contest.config.first_served


def only_own_row(board: Scoreboard, own: BoardRow | None) -> Scoreboard:
    """The scoreboard for one who may see no other team. It tells nothing of them, not even by a rank."""
    return replace(board, frozen=False, rows=(replace(own, rank=1),) if own else ())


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
