"""Decides what a free worker does next.

Higher priorities go first, and equal ones in the order of arrival. A worker stays with one job, so that its checker
stays loaded, unless a job of higher priority is waiting. With no job left to start, it helps with another's tests.
"""

import heapq
import itertools
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, NamedTuple

from judge.engine.backend import Outcome, RuntimeInfo, TestCallback
from judge.graders.scoring import Grading
from judge.graders.state import JudgingState
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker


class PendingCall(NamedTuple):
    function: Callable[[Worker], Any]
    future: Future[Any]


class PendingJob:
    def __init__(self, state: JudgingState, runtime: RuntimeInfo, priority: int, on_test: TestCallback) -> None:
        self.state = state
        self.runtime = runtime
        self.priority = priority
        self.on_test = on_test
        self.future: Future[Outcome] = Future()
        self.submission: CompiledSubmission | None = None  # once it is built
        self.workers: set[Worker] = set()  # those that are running one of its tests


class Step(NamedTuple):
    work: PendingCall | PendingJob
    part: int | Grading | None = None  # a test's index; None to make the call, or to build the job's source


class Scheduler:
    """Not thread-safe: the pool holds a lock around each use."""

    def __init__(self) -> None:
        self._waiting: list[tuple[int, int, PendingCall | PendingJob]] = []  # a heap
        self._started: list[PendingJob] = []
        self._arrivals = itertools.count()

    def add(self, work: PendingCall | PendingJob, priority: int) -> None:
        heapq.heappush(self._waiting, (-priority, next(self._arrivals), work))

    def next_step(self, worker: Worker, last: Step | None) -> Step | None:
        while self._waiting and self._waiting[0][2].future.done():  # it was cancelled
            heapq.heappop(self._waiting)
        self._started = [job for job in self._started if not job.future.done()]
        own = last and last.work
        for job in sorted(self._started, key=lambda job: (-job.priority, bool(job.workers), job is not own)):
            # Starting a job comes before helping with one of the same priority.
            if self._waiting and -self._waiting[0][0] >= job.priority + (not job.workers):
                break
            has_room = job.state.job.parallel or not job.workers
            if job.submission and has_room and (part := job.state.claim()) is not None:
                job.workers.add(worker)
                return Step(job, part)
        if not self._waiting:
            return None
        work = heapq.heappop(self._waiting)[2]
        if isinstance(work, PendingJob):
            self._started.append(work)
        return Step(work)

    def clear(self) -> list[Future[Any]]:
        """Forgets all the work, and gives its futures."""
        works = [*(work for _, _, work in self._waiting), *self._started]
        self._waiting, self._started = [], []
        return [work.future for work in works]
