"""Judges a problem's submissions again behind the live ones, and shows what would move before anything does."""

import threading
from collections.abc import Iterable
from concurrent.futures import Future
from datetime import datetime
from fractions import Fraction
from operator import attrgetter

from msgspec.structs import replace

from judge.contest.state import Rejudge
from judge.contest.words import is_assignment
from judge.engine.backend import Outcome
from judge.engine.engine import Engine
from judge.errors import JudgeError, Refused, UsageError
from judge.live import problems
from judge.live.dispatcher import Task
from judge.live.files import ContestFiles
from judge.live.intake import require_not_final
from judge.live.judging import LiveJudge, judge_error
from judge.model import record
from judge.model.live import MovedRank, MovedVerdict, RejudgePreview, Update
from judge.model.record import Edition, Judging, Submission, now
from judge.model.results import Result, Verdict
from judge.record.listed_problems import as_stored

_GROWTH = 1.25  # while a rejudge runs, what it would move is worked out again only when this much more is done


class Rejudging:
    def __init__(self, judge: LiveJudge, files: ContestFiles) -> None:
        self._judge, self._state, self._contest, self._files = judge, judge.state, judge.state.contest, files
        self._mending = threading.Lock()
        self._shown: dict[int, tuple[int, RejudgePreview]] = {}  # by rejudge: the journal's last line, and the preview

    def start(self, problem: int, submission: int | None, by: str) -> RejudgePreview:
        """Only what has changed runs, and verdicts set by hand stay. One submission that is named runs afresh."""
        with self._mending:
            self._mend(problem, by)
            with self._state.writing():  # it waits for an old version's verdict that is being saved
                number = self._state.add(record.RejudgeStarted(problem, submission, time=now()))
            self._judge.judge_pending(problem)
            with self._state.lock:
                rejudge = self._rejudge(number)
                self._queue(rejudge)
                return self._preview(rejudge)

    def load(self, problems: Iterable[int], by: str) -> None:
        """Reads these problems from disk again. A broken one is refused only after the others are loaded."""
        refusals = []
        with self._mending:
            for problem in problems:
                try:
                    self._mend(problem, by)
                except Refused as refusal:
                    refusals.append(refusal)
        if refusals:
            raise refusals[0]

    def resume(self) -> None:
        """Goes on with those that a restart has interrupted."""
        with self._state.lock:
            for rejudge in self._contest.rejudges.values():
                self._queue(rejudge)

    def previews(self) -> list[RejudgePreview]:
        with self._state.lock:
            rejudges = self._contest.rejudges
            self._shown = {number: each for number, each in self._shown.items() if number in rejudges}
            previews = [(self._preview(each), each) for each in rejudges.values()]
            failed = [{number: own for number, own in each.after.items() if own.score is None} for _, each in previews]
        return [
            replace(preview, errors=tuple(map(self._error, own.values())))
            for (preview, _), own in zip(previews, failed, strict=True)
        ]

    def apply(self, number: int, by: str) -> None:
        with self._state.writing():
            require_not_final(self._state)
            rejudge = self._rejudge(number)
            if len(rejudge.after) < len(rejudge.before):
                raise Refused("conflict", "this rejudge has not finished; wait for it")
            count = len(self._contest.applicable(rejudge))
            self._state.add(record.RejudgeApplied(number, rejudge.started.problem, count, time=now(), by=by))

    def discard(self, number: int) -> None:
        with self._state.writing():
            self._state.add(record.RejudgeDiscarded(self._rejudge(number).started.id, time=now()))

    def _rejudge(self, number: int) -> Rejudge:
        if number not in self._contest.rejudges:
            raise Refused("missing", "this rejudge was applied, discarded or replaced")
        return self._contest.rejudges[number]

    def _queue(self, rejudge: Rejudge) -> None:
        for number in rejudge.before.keys() - rejudge.after.keys():
            self._judge.dispatcher.add(_Rejudging(self._judge, rejudge.started, self._contest.submissions[number]))

    def _mend(self, problem: int, by: str) -> None:
        """Reads the problem again. New submissions get the new version at once; a broken one changes nothing."""
        require_not_final(self._state)
        session, folder = self._judge.session, self._state.store.database.folder
        try:
            files = self._files.read_again(self._judge.problems[problem].listed)
            served = problems.prepare(session, as_stored(files, folder, session.cache), files.package)
        except (UsageError, JudgeError) as error:
            raise Refused("conflict", f"the problem is broken, so it was left as it was: {error}") from None
        with self._state.writing():
            require_not_final(self._state)
            config = self._contest.config
            if served.listed != self._contest.problems[problem]:
                listed = tuple(served.listed if each.number == problem else each for each in config.problems)
                self._state.add(Edition(config=replace(config, problems=listed)))
                self._state.add(record.ProblemMended(problem, time=now(), by=by))
        self._judge.problems[problem] = served  # even in the same version, a picture or a PDF may have changed
        self._state.notify(Update("contest", public=True))

    def _preview(self, rejudge: Rejudge) -> RejudgePreview:
        number, done, line = rejudge.started.id, len(rejudge.after), self._state.assignment.last_change.id
        if shown := self._shown.get(number):
            is_running = done < len(rejudge.before)
            if shown[0] == line or (is_running and done <= shown[1].done * _GROWTH):
                return replace(shown[1], done=done)
        submissions, board = self._contest.submissions, self._state.scoreboard(public=False)
        judgings = {
            key: judging
            for key, judging in self._contest.applicable(rejudge).items()
            if _outcome(judging) != _outcome(submissions[key].judging)
        }
        moved = self._state.rankings[False].previewing(judgings).scoreboard(board.phase) if judgings else board
        before = {row.team.id: row for row in board.rows}
        ranks = (MovedRank(before[row.team.id], row) for row in moved.rows)
        started = rejudge.started
        totals = attrgetter(*(["score"] if is_assignment(board.settings) else ["rank", "score", "solved", "penalty"]))
        own = [each for each in submissions.values() if each.problem == started.problem and not each.withdrawn]
        named = (each for each in own if started.submission in (None, each.id))
        preview = RejudgePreview(
            id=number,
            problem=started.problem,
            submission=started.submission,
            total=len(rejudge.before),
            done=done,
            verdicts=tuple(MovedVerdict(submissions[key], judging) for key, judging in judgings.items()),
            ranks=tuple(each for each in ranks if totals(each.before) != totals(each.after)),
            retried=tuple(each for each in own if self._had_judge_error(each, started.time)),
            by_hand=tuple(
                each
                for each in named
                if each.judging and each.judging.by_hand and each.judging != rejudge.before.get(each.id)
            ),
        )
        self._shown[number] = line, preview
        return preview

    def _had_judge_error(self, submission: Submission, time: datetime) -> bool:
        earlier = [each for each in self._contest.judgings_of(submission) if each.time <= time]
        return bool(earlier) and earlier[-1].verdict is Verdict.JE and not submission.ignored

    def _error(self, judging: Judging) -> tuple[Submission, str]:
        submission = self._contest.submissions[judging.submission]
        return submission, self._state.store.result(submission, judging, Fraction()).message


def _outcome(judging: Judging | None) -> object:
    return judging and (judging.verdict, judging.score, judging.subtasks)


class _Rejudging(Task):
    def __init__(self, judge: LiveJudge, rejudge: record.RejudgeStarted, submission: Submission) -> None:
        self._judge, self._rejudge, self._submission = judge, rejudge, submission
        self._served = judge.problems[submission.problem]

    def start(self, engine: Engine, priority: int) -> Future[Outcome] | None:
        if self._rejudge.id not in self._judge.state.contest.rejudges:
            return None
        job = self._judge.job(self._submission, self._served)
        return engine.submit(replace(job, parallel=False, rerun=bool(self._rejudge.submission)), priority)

    def finish(self, outcome: Outcome) -> None:
        self._save(outcome.result)

    def fail(self, error: Exception) -> None:
        self._save(judge_error(self._submission.language, error))

    def _save(self, result: Result) -> None:
        state, served = self._judge.state, self._served
        with state.writing(synced=False):  # what a power cut loses is judged again
            state.store.add_judging(
                self._submission, served.listed.version, result, served.problem.scoring, rejudge=self._rejudge.id
            )
