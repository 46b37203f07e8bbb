"""The marks of a live contest. They are read off the jury's scoreboard, so a report cannot disagree with it."""

from collections import Counter

from msgspec.structs import replace

from judge.contest.lateness import days_late, share_kept
from judge.contest.marks import Mark, standing_judging
from judge.contest.scoreboard import Ranking
from judge.contest.state import Contest
from judge.model.live import BoardCell
from judge.model.record import Cell, Record
from judge.model.results import Result, Verdict


class LiveMarks:
    def __init__(self, record: Record, contest: Contest) -> None:
        self.contest = contest
        self.marks: dict[Cell, Mark] = {}
        self._cells: dict[Cell, BoardCell] = {}
        board = Ranking(contest, public=False).scoreboard(contest.phase(contest.opened))
        for row in board.rows:
            entries = list(filter(contest.counts, contest.entries_of(row.team.id)))
            attempts, latest = Counter(each.problem for each in entries), {each.problem: each.id for each in entries}
            for problem, scored in zip(board.problems, row.cells, strict=True):
                cell = Cell(row.team.person, problem.number)
                if number := scored.submission or latest.get(problem.id):
                    self.marks[cell] = Mark(
                        record.submissions[number], standing_judging(record, number), attempts[problem.id]
                    )
                    self._cells[cell] = scored
                elif not entries:
                    self.marks[cell] = Mark(None, None, 1)

    def with_lateness(self, submission: int, result: Result) -> Result:
        """One submission's own result, after any late penalty."""
        if not (entry := self.contest.entries.get(submission)):
            return result
        when = self.contest.settings, entry.team, entry.time
        return replace(result, late=days_late(*when) > 0, score=result.score and result.score * share_kept(*when))

    def as_mark(self, cell: Cell, result: Result) -> Result:
        """The result of the submission that counts, with the score that the contest's rule gives the whole cell."""
        scored = self._cells.get(cell)
        if not scored or result.score is None or scored.score == result.score:
            return result
        best = dict(scored.subtasks)
        groups = [replace(each, score=best.get(each.name, each.score)) for each in result.groups]
        groups = [replace(each, verdict=Verdict.AC) if each.score >= each.max_score > 0 else each for each in groups]
        result = replace(result, score=scored.score, groups=tuple(groups))
        if best and scored.solved:
            message = "every subtask was solved, in several submissions"
            return replace(result, verdict=Verdict.AC, message=message, failed_test=None)
        return result

    def pending(self) -> int:
        return sum(scored.pending for scored in self._cells.values())
