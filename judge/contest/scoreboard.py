"""Ranks the teams. After a change, only the rows of the teams that it touched are scored again."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from judge import text
from judge.contest.rules import recorded_cell, score_cell, takes_the_place
from judge.contest.state import Contest
from judge.model.contest import ContestProblem, Phase, Team
from judge.model.live import BoardCell, BoardRow, Entry, Ruling, Scoreboard

_EMPTY = BoardCell()


class _Scored(NamedTuple):
    row: BoardRow  # without its rank, and with no cell marked as first
    merit: tuple[Fraction | int, ...]  # the lowest is the best
    name: object  # orders the teams that share a rank
    claims: dict[int, tuple[datetime, bool]]  # by column: when it solved the problem (True) or may have (False)


class Ranking:
    """The jury's scoreboard, or the public's. `rulings` stand in for the real ones, to preview a rejudge."""

    def __init__(self, contest: Contest, public: bool, rulings: Mapping[int, Ruling] | None = None) -> None:
        self._contest = contest
        self._public = public
        self._rulings = rulings or {}
        self._scored: dict[str, _Scored] = {}
        self._board: Scoreboard | None = None
        self._is_current = False

    def forget(self, team: str | None = None) -> None:
        """Call it when a team's submissions change, or with no team when anything else does."""
        self._is_current = False
        if team is None:
            self._scored.clear()
        else:
            self._scored.pop(team, None)

    def scoreboard(self, phase: Phase) -> Scoreboard:
        """Gives the same object until its content changes, so a hidden verdict does not even change that."""
        if not (self._board and self._is_current and self._board.phase == phase):
            board = self._build(phase)
            self._board, self._is_current = self._board if self._board == board else board, True
        assert self._board
        return self._board

    def row(self, team: Team) -> BoardRow:
        """One team's row with no rank, even if the team is hidden."""
        if team.id not in self._scored:
            self._scored[team.id] = self._score(team)
        return self._scored[team.id].row

    def _build(self, phase: Phase) -> Scoreboard:
        contest = self._contest
        teams = [team for team in contest.teams.values() if not team.hidden]
        self._scored |= {team.id: self._score(team) for team in teams if team.id not in self._scored}
        scored = sorted((self._scored[team.id] for team in teams), key=lambda each: (each.merit, each.name))
        rows, problems = self._ranked(scored), tuple(contest.problems.values())
        if self._public and not phase.started:
            rows, problems = (replace(row, cells=()) for row in rows), ()
        before = {row.team.id: row for row in self._board.rows} if self._board else {}
        return Scoreboard(
            settings=replace(contest.settings, extensions={}),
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
        contest, settings = self._contest, self._contest.settings
        by_problem: dict[str, list[Entry]] = {}
        for entry in sorted(filter(contest.counts, contest.entries_of(team.id)), key=lambda entry: entry.time):
            by_problem.setdefault(entry.problem, []).append(self._as_seen(entry))
        cells, claims = [], {}
        for column, problem in enumerate(contest.problems.values()):
            entries = by_problem.get(problem.id, [])
            cell = score_cell(settings, entries, problem.max_score) if entries else _EMPTY
            cells.append(self._or_recorded(cell, team, problem))
            for entry in entries if settings.rule == "icpc" else ():
                if entry.is_pending or (cell.solved and entry.id == cell.submission):
                    claims[column] = entry.time, not entry.is_pending
                    break
        names = (each.name for each in contest.lineup.organizations if each.id == team.organization)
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
        merit = (-row.solved, row.penalty, row.minute or 0) if settings.rule == "icpc" else (-row.score,)
        return _Scored(row, merit, (text.natural_key(team.name), team.id), claims)

    def _or_recorded(self, cell: BoardCell, team: Team, problem: ContestProblem) -> BoardCell:
        mark = self._contest.recorded.get((team.person, problem.number))
        if not mark or (self._public and self._contest.is_frozen(mark)):
            return cell
        return recorded_cell(mark, problem.max_score) if takes_the_place(self._contest.settings, mark, cell) else cell

    def _as_seen(self, entry: Entry) -> Entry:
        if self._public and self._contest.is_frozen(entry):
            return replace(entry, ruling=None)
        return replace(entry, ruling=self._rulings[entry.id]) if entry.id in self._rulings else entry
