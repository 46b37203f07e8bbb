"""Judges each submission that has no verdict. The database is the queue: a start takes up whatever lacks one."""

import contextlib
from concurrent.futures import Future

from judge.contest.to_judge import outdated_verdicts, submissions_to_judge
from judge.engine.backend import Outcome
from judge.engine.engine import Engine
from judge.errors import JudgeError, Reason, Refused, UsageError
from judge.live.dispatcher import Dispatcher, Task
from judge.live.problems import ServedProblem
from judge.live.state import LiveState
from judge.model.job import Job
from judge.model.live import Alert, Queued, Update
from judge.model.problem import Source
from judge.model.record import ClockPassed, Submission, now
from judge.model.results import Result, Verdict
from judge.record.hand_ins import unjudged
from judge.session.session import Session

_TRIM_EVERY = 200  # judgings; a command trims the cache only when it ends, and a server may run for months


class LiveJudge:
    def __init__(self, session: Session, state: LiveState, problems: dict[int, ServedProblem]) -> None:
        self.session, self.state, self.problems = session, state, problems
        self.dispatcher = Dispatcher(session.engine, self._tick, lambda: state.notify(Update("jury")))
        self._queued: set[int] = set()  # the submissions that the dispatcher has
        self._errors: dict[int, str] = {}  # the message of each JE
        self._judged = 0

    def judge(self, submission: Submission) -> None:
        with self.state.lock:
            if submission.id not in self._queued:
                self._queued.add(submission.id)
                self.dispatcher.add(_Judging(self, submission))

    def judge_pending(self, problem: int | None = None) -> None:
        """Those with no verdict, or with JE, oldest first."""
        with self.state.lock:
            contest = self.state.contest
            cells = (cell for cell in contest.cells if problem in (None, cell.problem))
            pending = (each for cell in cells for each in submissions_to_judge(contest, cell))
            for submission in sorted(pending, key=lambda each: each.id):
                self.judge(submission)

    def needs_judging(self, submission: Submission) -> bool:
        """Hold the state's lock."""
        contest = self.state.contest
        current = contest.submissions[submission.id]
        return current.is_pending and current in submissions_to_judge(contest, current.cell)

    def job(self, submission: Submission, served: ServedProblem) -> Job:
        files, language = self.state.store.source(submission), self.state.contest.language_of(submission)
        source = self.session.engine.with_language(Source(submission.name, files, language, submission.entry_point))
        return Job(served.problem, source, self.session.options.all_tests)

    def queue(self) -> list[Queued]:
        """What is running, and then what waits, oldest first."""
        tasks = self.dispatcher.tasks()
        queued = (Queued(task.submission, running) for task, running in tasks if isinstance(task, _Judging))
        return sorted(queued, key=lambda each: (not each.running, each.submission.id))

    def alerts(self) -> list[Alert]:
        faults = [self.state.disk_error, *(task.fault for task, _ in self.dispatcher.tasks())]
        alerts = list(dict.fromkeys(_alert(fault) for fault in faults if fault))
        with self.state.lock:
            contest = self.state.contest
            previewed = {each.started.problem for each in contest.rejudges.values() if not each.started.submission}
            outdated = outdated_verdicts(contest).items()
            alerts += [Alert(text, problem=problem) for problem, text in outdated if problem not in previewed]
            errors = ((contest.submissions[number], text) for number, text in self._errors.items())
            return alerts + [Alert(text, each.id, each.problem) for each, text in errors if self.needs_judging(each)]

    def save(self, submission: Submission, served: ServedProblem, result: Result) -> None:
        """A verdict that the jury gave meanwhile stands. If the problem was mended meanwhile, it is judged again."""
        with self.state.writing():
            is_current = self.problems[submission.problem] is served
            if is_current and self.state.contest.submissions[submission.id].is_pending:
                self.state.store.add_judging(submission, served.listed.version, result, served.problem.scoring)
                if result.verdict is Verdict.JE:
                    with self.state.lock:
                        self._errors[submission.id] = result.message
            self.release(submission)  # before anyone hears of a JE, and asks for another try
        if self.problems[submission.problem] is not served:
            self.judge(submission)
        self._judged += 1
        if self._judged % _TRIM_EVERY == 0:
            self.session.cache.trim()

    def release(self, submission: Submission) -> None:
        with self.state.lock:
            self._queued.discard(submission.id)

    def _tick(self) -> None:
        """After an error, the next tick tries again."""
        with contextlib.suppress(JudgeError, UsageError):
            self.state.follow_other_commands()
        if self.state.phase() != self.state.feed.phase:
            with contextlib.suppress(Refused), self.state.writing():
                self.state.add(ClockPassed(time=now()))


class _Judging(Task):
    def __init__(self, judge: LiveJudge, submission: Submission) -> None:
        self.owner, self.submission, self._judge = str(submission.person), submission, judge

    def start(self, engine: Engine, priority: int) -> Future[Outcome] | None:
        judge = self._judge
        with judge.state.lock:
            if not judge.needs_judging(self.submission):
                judge.release(self.submission)
                return None
        self._served = judge.problems[self.submission.problem]
        return engine.submit(judge.job(self.submission, self._served), priority)

    def finish(self, outcome: Outcome) -> None:
        self._judge.save(self.submission, self._served, outcome.result)

    def fail(self, error: Exception) -> None:
        self._judge.save(self.submission, self._served, judge_error(self.submission.language, error))


def _alert(cause: str) -> Alert:
    return Alert(f"{cause}. What was accepted is kept, and the judge keeps trying. It is safe to restart the server")


def judge_error(language: str, error: Exception) -> Result:
    return unjudged(Reason(str(error) or type(error).__name__), language or None, Verdict.JE)
