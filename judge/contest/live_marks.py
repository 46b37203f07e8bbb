"""The marks of a live contest. They are read off the jury's scoreboard, so a report cannot disagree with it."""

from collections import Counter

from judge.contest.lateness import lateness
from judge.contest.marks import ABSENT, Mark, attempt_mark, mark_of
from judge.contest.recorded_marks import as_recorded
from judge.contest.rules import takes_the_place
from judge.contest.scoreboard import Ranking
from judge.contest.state import Contest
from judge.model.live import BoardCell
from judge.model.record import Cell, Record


class LiveMarks:
    def __init__(self, record: Record, contest: Contest) -> None:
        self._record, self.contest = record, contest
        self.marks: dict[Cell, Mark] = {}
        self._cells: dict[Cell, BoardCell] = {}
        board = Ranking(contest, public=False).scoreboard(contest.phase(contest.opened))
        for row in board.rows:
            entries = list(filter(contest.counts, contest.entries_of(row.team.id)))
            attempts, latest = Counter(each.problem for each in entries), {each.problem: each.id for each in entries}
            for problem, scored in zip(board.problems, row.cells, strict=True):
                cell = Cell(row.team.person, problem.number)
                if number := scored.submission or latest.get(problem.id):
                    self.marks[cell] = self._by_the_rule(self.attempt_mark(number, attempts[problem.id]), scored)
                    self._cells[cell] = scored
                elif not entries:
                    self.marks[cell] = ABSENT

    def mark(self, cell: Cell) -> Mark | None:
        """From what was submitted to the server, or from a file that `grade` added, as on the scoreboard."""
        graded = mark_of(self._record, cell)
        if cell not in self._cells:
            return graded or self.marks.get(cell)
        recorded = graded and as_recorded(graded)
        wins = recorded and takes_the_place(self.contest.settings, recorded, self._cells[cell])
        return graded if wins else self.marks[cell]

    def attempt_mark(self, submission: int, attempts: int = 1) -> Mark:
        entry = self.contest.entries[submission]
        late = lateness(self.contest.settings, entry.team, entry.time)
        return attempt_mark(self._record, self._record.submissions[submission], late, attempts)

    def pending(self) -> int:
        return sum(scored.pending for scored in self._cells.values())

    def _by_the_rule(self, mark: Mark, scored: BoardCell) -> Mark:
        if mark.score is None or scored.score == mark.score:
            return mark
        rule = self.contest.settings.rule
        return mark._replace(
            score=scored.score, changed_by="icpc" if rule == "icpc" else "ioi", subtasks=scored.subtasks
        )
