"""Judges each submission that has no verdict. The database is the queue: at a start, whatever lacks one is owed."""

import contextlib
from concurrent.futures import Future

from msgspec.structs import replace

from judge.engine.backend import Outcome
from judge.engine.engine import Engine
from judge.errors import JudgeError, Refused, UsageError
from judge.live.dispatcher import Dispatcher, Task
from judge.live.ledger import Ledger, now
from judge.live.problems import ServedProblem
from judge.live.recording import record_result
from judge.model import journal
from judge.model.job import Job
from judge.model.live import Alert, Entry, Queued, Update
from judge.model.problem import Files, Source
from judge.model.results import Result, Verdict
from judge.workflows.recording import unjudged
from judge.workflows.session import Session

_TRIM_EVERY = 200  # judgings; a command trims the cache only when it ends, and a server may run for months


class LiveJudge:
    def __init__(self, session: Session, ledger: Ledger, problems: dict[str, ServedProblem]) -> None:
        self.session, self.ledger, self.problems = session, ledger, problems
        self.dispatcher = Dispatcher(session.engine, self._tick, lambda: ledger.notify(Update("jury")))
        self._owed: set[int] = set()  # the submissions that the dispatcher has
        self._errors: dict[int, str] = {}  # the message of each JE
        self._judged = 0

    def judge(self, entry: Entry) -> None:
        with self.ledger.lock:
            if entry.id not in self._owed:
                self._owed.add(entry.id)
                self.dispatcher.add(_Judging(self, entry))

    def judge_pending(self, problem: str | None = None) -> None:
        """Those with no verdict, or with JE."""
        with self.ledger.lock:
            for entry in self.ledger.contest.entries.values():
                if self.is_owed(entry) and problem in (None, entry.problem):
                    self.judge(entry)

    def is_owed(self, entry: Entry) -> bool:
        return entry.is_pending and not entry.ignored and entry.problem in self.problems

    def job(self, entry: Entry, served: ServedProblem) -> Job:
        files = self.ledger.records.source(entry.id)
        source = Source(source_name(files), files, entry.language, entry.entry_point)
        return Job(served.problem, source, self.session.options.all_tests)

    def queue(self) -> list[Queued]:
        """What is running, and then what waits, oldest first."""
        tasks = self.dispatcher.tasks()
        queued = (Queued(task.entry, running) for task, running in tasks if isinstance(task, _Judging))
        return sorted(queued, key=lambda each: (not each.running, each.entry.id))

    def alerts(self) -> list[Alert]:
        faults = [self.ledger.disk_error, *(task.fault for task, _ in self.dispatcher.tasks())]
        alerts = list(dict.fromkeys(_alert(fault) for fault in faults if fault))
        with self.ledger.lock:
            entries = self.ledger.contest.entries
            return alerts + [
                Alert(text, number) for number, text in self._errors.items() if self.is_owed(entries[number])
            ]

    def save(self, entry: Entry, served: ServedProblem, result: Result) -> None:
        """A verdict that the jury gave meanwhile stands. If the problem was mended meanwhile, it is judged again."""
        with self.ledger.writing() as changes:
            is_current = self.problems[entry.problem] is served
            if is_current and self.ledger.contest.entries[entry.id].is_pending:
                changes.append(record_result(self.ledger.records, served, entry.id, result))
                if result.verdict is Verdict.JE:
                    with self.ledger.lock:
                        self._errors[entry.id] = result.message
            self.release(entry)  # before anyone hears of a JE, and asks for another try
        if self.problems[entry.problem] is not served:
            self.judge(entry)
        self._judged += 1
        if self._judged % _TRIM_EVERY == 0:
            self.session.cache.trim()

    def release(self, entry: Entry) -> None:
        with self.ledger.lock:
            self._owed.discard(entry.id)

    def _tick(self) -> None:
        with contextlib.suppress(JudgeError, UsageError):  # the next tick tries again
            self.ledger.follow_other_commands()
        if self.ledger.phase() != self.ledger.feed.phase:
            with contextlib.suppress(Refused), self.ledger.writing() as changes:  # the next tick tries again
                changes.append(journal.ClockPassed(time=now()))


class _Judging(Task):
    def __init__(self, judge: LiveJudge, entry: Entry) -> None:
        self.owner, self.entry, self._judge = entry.team, entry, judge
        self._served = judge.problems[entry.problem]

    def start(self, engine: Engine, priority: int) -> Future[Outcome] | None:
        judge = self._judge
        with judge.ledger.lock:
            if not judge.is_owed(judge.ledger.contest.entries[self.entry.id]):
                judge.release(self.entry)
                return None
        self._served = judge.problems[self.entry.problem]
        return engine.submit(judge.job(self.entry, self._served), priority)

    def finish(self, outcome: Outcome) -> None:
        self._judge.save(self.entry, self._served, outcome.result)

    def fail(self, error: Exception) -> None:
        self._judge.save(self.entry, self._served, judge_error(self._served, self.entry.language, error))


def _alert(fault: str) -> Alert:
    """The engine's own advice is for `grade`, which stops at a fault."""
    cause = fault.partition(". What was judged is kept")[0]
    return Alert(f"{cause}. What was accepted is kept, and the judge keeps trying. It is safe to restart the server")


def source_name(files: Files) -> str:
    return files[0][0] if len(files) == 1 else f"{len(files)} files"


def judge_error(served: ServedProblem, language: str, error: Exception) -> Result:
    result = unjudged("", str(error) or type(error).__name__, language, Verdict.JE)
    return replace(result, problem=served.listed.id, max_score=served.listed.max_score)
