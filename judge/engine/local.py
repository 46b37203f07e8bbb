"""Judges jobs on this machine's workers.

A worker keeps to one submission while it can, so that its checker stays warm. With none left to start, it helps
with another's later tests.
"""

import threading
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence

from judge.engine.executor import Finished, Ran, Site
from judge.engine.pool import Crew
from judge.errors import JudgeError, UsageError
from judge.graders.state import Job, JudgingState
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.languages.catalog import Language
from judge.languages.compiler import CompileError
from judge.model.results import Containment, Verdict
from judge.storage.cache import digest

_JOBS_PER_WORKER = 2
_NEWS_DELAY_S = 0.05


class Local:
    """An executor."""

    def __init__(self, crew: Crew, containment: Containment) -> None:
        self.crew = crew
        self.containment = containment

    def sites(self, language: Language) -> Sequence[Site]:
        toolchain = self.crew.builder.toolchain(language)
        return [Site(digest(toolchain.key, self.containment.enforced), toolchain.version)]

    def judge(self, jobs: Iterable[Job]) -> Generator[Ran | Finished, None, None]:
        board, waiting, in_flight = _Board(), iter(jobs), 0
        with self.crew.working(board.work, board.announce, board.close):
            while True:
                while in_flight < _JOBS_PER_WORKER * len(self.crew.workers) and (job := next(waiting, None)):
                    board.add(_Entry(job, self.sites(self.crew.builder.catalog.of(job.source))[0]))
                    in_flight += 1
                if not in_flight:
                    return
                for news in board.collect():
                    if isinstance(news, BaseException):
                        raise news
                    in_flight -= isinstance(news, Finished)
                    yield news


class _Entry:
    def __init__(self, job: Job, site: Site) -> None:
        self.site = site
        self.attempt = JudgingState(job)
        self.started = False
        self.contestant: CompiledSubmission | None = None
        self.running: set[Worker] = set()


class _Board:
    def __init__(self) -> None:
        self._news: deque[Ran | Finished | BaseException] = deque()
        self._urgent = threading.Event()
        self._entries: list[_Entry] = []
        self._changed = threading.Condition()
        self._closed = False

    def add(self, entry: _Entry) -> None:
        with self._changed:
            self._entries.append(entry)
            self._changed.notify_all()

    def announce(self, news: Finished | BaseException) -> None:
        self._news.append(news)
        self._urgent.set()

    def collect(self) -> Iterator[Ran | Finished | BaseException]:
        """News of single tests piles up for a moment, since waking this thread costs as much as checking one."""
        self._urgent.wait(_NEWS_DELAY_S)
        self._urgent.clear()
        while self._news:
            yield self._news.popleft()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def work(self, worker: Worker) -> None:
        entry = None
        while task := self._next_task(worker, entry):
            entry, index = task
            with worker.gate.working():
                if index is None:
                    self._build(worker, entry)
                else:
                    self._test(worker, entry, index)

    def _next_task(self, worker: Worker, own: _Entry | None) -> tuple[_Entry, int | None] | None:
        """An entry, and the test to run for it, or None to build it."""
        with self._changed:
            while not self._closed:
                fresh = [entry for entry in self._entries if not entry.started]
                for entry in [*filter(None, [own]), *fresh, *self._entries]:
                    if not entry.started:
                        entry.started = True
                        return entry, None
                    if entry.contestant and (index := entry.attempt.claim()) is not None:
                        entry.running.add(worker)
                        return entry, index
                self._changed.wait()
        return None

    def _build(self, worker: Worker, entry: _Entry) -> None:
        job = entry.attempt.job
        try:
            entry.contestant = CompiledSubmission(worker, job.problem, job.source)
        except CompileError as error:
            entry.attempt.stop(Verdict.CE, str(error))
        except (JudgeError, UsageError, OSError) as error:
            entry.attempt.stop(Verdict.JE, str(error))
        with self._changed:
            self._settle(entry)
            self._changed.notify_all()

    def _test(self, worker: Worker, entry: _Entry, index: int) -> None:
        assert entry.contestant
        job = entry.attempt.job
        result = entry.contestant.run_test(worker, job.problem.tests[index])
        with self._changed:
            entry.running.remove(worker)
            if not entry.attempt.finished:
                self._news.append(Ran(job, entry.site, index, result))
                entry.attempt.record(index, result)
                self._settle(entry)

    def _settle(self, entry: _Entry) -> None:
        if entry.attempt.finished and entry in self._entries:
            self._entries.remove(entry)
            for worker in entry.running:
                worker.cancel()
            self.announce(Finished(entry.attempt.job, entry.site, entry.attempt.result()))
