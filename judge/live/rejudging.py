"""Judges a problem's submissions again behind the live ones, and shows what would move before anything does."""

import itertools
import threading
from concurrent.futures import Future

from msgspec.structs import replace

from judge.contest.scoreboard import Ranking
from judge.engine.backend import Outcome
from judge.engine.engine import Engine
from judge.errors import JudgeError, Refused, UsageError
from judge.live import problems
from judge.live.dispatcher import Task
from judge.live.files import ContestFiles
from judge.live.intake import require_not_final
from judge.live.judging import LiveJudge, judge_error
from judge.live.ledger import now
from judge.live.problems import ServedProblem
from judge.live.recording import record_problem, record_result, ruling_of
from judge.model import journal
from judge.model.live import Entry, MovedRank, MovedVerdict, Rejudge, Ruling, Scoreboard, Update
from judge.model.results import Result, Verdict
from judge.storage.packed import packed


class _Round:
    """One rejudge. It is kept in memory only: the tests' runs are stored, so after a restart it is quickly redone."""

    def __init__(self, number: int, served: ServedProblem, entries: list[Entry], rerun: bool) -> None:
        self.id, self.served, self.rerun = number, served, rerun
        self.entries = {entry.id: entry for entry in entries}
        self.results: dict[int, tuple[Ruling, Result]] = {}
        self.is_dropped = False
        self.shown: tuple[Scoreboard, Rejudge] | None = None  # the last preview, and the scoreboard that it is of


class Rejudging:
    def __init__(self, judge: LiveJudge, files: ContestFiles) -> None:
        self._judge, self._ledger, self._files = judge, judge.ledger, files
        self._rounds: dict[str, _Round] = {}  # by problem
        self._ids = itertools.count(1)
        self._mending = threading.Lock()

    def start(self, problem: str, submission: int | None, by: str) -> Rejudge:
        """Only what has changed runs, and verdicts set by hand stay. One submission that is named runs afresh."""
        with self._mending:
            served = self._mend(problem, by)
            self._judge.judge_pending(problem)
            with self._ledger.writing(), self._ledger.lock:  # waits for an old version's verdict that is being saved
                entries = [
                    entry
                    for entry in self._ledger.contest.entries.values()
                    if entry.problem == problem and entry.ruling and not entry.is_pending
                    if entry.id == submission or not (submission or entry.ruling.reason)
                ]
                if problem in self._rounds:
                    self._rounds[problem].is_dropped = True
                self._rounds[problem] = started = _Round(next(self._ids), served, entries, rerun=bool(submission))
                preview = self._preview(started)
        for entry in entries:
            self._judge.dispatcher.add(_Rejudging(self._judge, started, entry))
        self._ledger.notify(Update("jury"))
        return preview

    def previews(self) -> list[Rejudge]:
        with self._ledger.lock:
            return list(map(self._preview, self._rounds.values()))

    def apply(self, number: int, by: str) -> None:
        with self._ledger.writing() as changes:
            require_not_final(self._ledger)
            with self._ledger.lock:
                found = self._round(number)
                if len(found.results) < len(found.entries):
                    raise Refused("conflict", "this rejudge has not finished; wait for it")
                applicable = self._applicable(found)
            for submission in applicable:
                result = found.results[submission][1]
                result = replace(result, tests=tuple(result.tests))
                changes.append(record_result(self._ledger.records, found.served, submission, result))
            changes.append(journal.RejudgeApplied(found.served.listed.id, len(applicable), time=now(), by=by))
        self._end(found)

    def drop(self, number: int) -> None:
        with self._ledger.lock:
            found = self._round(number)
        self._end(found)

    def _end(self, ended: _Round) -> None:
        with self._ledger.lock:
            ended.is_dropped = True
            self._rounds = {problem: each for problem, each in self._rounds.items() if each is not ended}
        self._ledger.notify(Update("jury"))

    def _round(self, number: int) -> _Round:
        if not (found := [each for each in self._rounds.values() if each.id == number]):
            raise Refused("missing", "this rejudge was applied, discarded or replaced")
        return found[0]

    def _mend(self, problem: str, by: str) -> ServedProblem:
        """Reads the problem again. New submissions get the new version at once; a broken one changes nothing."""
        require_not_final(self._ledger)
        before = self._judge.problems[problem]
        try:
            served = problems.prepare(self._judge.session, self._files.read_again(before.listed))
        except (UsageError, JudgeError) as error:
            raise Refused("conflict", f"the problem is broken, so it was left as it was: {error}") from None
        with self._ledger.writing() as changes:
            require_not_final(self._ledger)
            served = record_problem(self._ledger.records, served, before.listed.number)
            lineup = self._ledger.contest.lineup
            if served.listed != before.listed:
                listed = tuple(served.listed if each.id == problem else each for each in lineup.problems)
                changes.append(journal.FilesRead(replace(lineup, problems=listed), time=now()))
                changes.append(journal.ProblemMended(problem, time=now(), by=by))
        self._judge.problems[problem] = served  # even in the same version, a picture or a PDF may have changed
        self._ledger.notify(Update("contest", public=True))
        return served

    def _applicable(self, found: _Round) -> dict[int, Ruling]:
        """Leaves out a JE, and a submission whose verdict was set since the rejudge began."""
        entries = self._ledger.contest.entries
        return {
            number: ruling
            for number, (ruling, _) in sorted(found.results.items())
            if ruling.verdict is not Verdict.JE and entries[number].ruling == found.entries[number].ruling
        }

    def _preview(self, found: _Round) -> Rejudge:
        contest, board = self._ledger.contest, self._ledger.scoreboard(public=False)
        if found.shown and found.shown[0] is board and found.shown[1].done == len(found.results):
            return found.shown[1]
        rulings = {
            number: ruling
            for number, ruling in self._applicable(found).items()
            if _outcome(ruling) != _outcome(contest.entries[number].ruling)
        }
        moved = Ranking(contest, False, rulings).scoreboard(board.phase) if rulings else board
        before = {row.team.id: row for row in board.rows}
        ranks = (MovedRank(before[row.team.id], row) for row in moved.rows)
        preview = Rejudge(
            id=found.id,
            problem=found.served.listed.id,
            total=len(found.entries),
            done=len(found.results),
            verdicts=tuple(MovedVerdict(contest.entries[number], ruling) for number, ruling in rulings.items()),
            ranks=tuple(each for each in ranks if each.before.rank != each.after.rank),
            errors=tuple(
                (contest.entries[number], result.message)
                for number, (_, result) in sorted(found.results.items())
                if result.verdict is Verdict.JE
            ),
        )
        found.shown = board, preview
        return preview


def _outcome(ruling: Ruling | None) -> object:
    return ruling and (ruling.verdict, ruling.score, ruling.subtasks)


class _Rejudging(Task):
    def __init__(self, judge: LiveJudge, of: _Round, entry: Entry) -> None:
        self._judge, self._round, self._entry = judge, of, entry

    def start(self, engine: Engine, priority: int) -> Future[Outcome] | None:
        if self._round.is_dropped:
            return None
        return engine.submit(
            replace(self._judge.job(self._entry, self._round.served), parallel=False, rerun=self._round.rerun), priority
        )

    def finish(self, outcome: Outcome) -> None:
        self._keep(outcome.result)

    def fail(self, error: Exception) -> None:
        self._keep(judge_error(self._round.served, self._entry.language, error))

    def _keep(self, result: Result) -> None:
        kept = ruling_of(self._round.served, result), packed(result)
        with self._judge.ledger.lock:
            self._round.results[self._entry.id] = kept
