"""Waits for the engine on behalf of one thread, and calls that thread's listener meanwhile."""

from __future__ import annotations

import collections
import contextlib
import itertools
import queue
import threading
from collections.abc import Callable, Generator, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from judge.errors import UsageError
from judge.model.events import Advanced, Event, Judged, Listener, Started, Tested
from judge.model.job import Job
from judge.model.results import Result, TestResult

if TYPE_CHECKING:
    from concurrent.futures import Future

    from judge.engine.backend import Outcome, RuntimeInfo
    from judge.engine.engine import Engine
    from judge.graders.worker import Worker

T = TypeVar("T")
R = TypeVar("R")

_JOBS_PER_WORKER = 2  # submitted ahead, which bounds the sources held in memory
_EVENT_DELAY_S = 0.05  # events are batched for this long, to wake the caller less often


class EngineClient:
    """If the listener raises, the method that is waiting cancels its own work and raises too."""

    def __init__(self, engine: Engine, listener: Listener, listens_on_any_thread: bool = False) -> None:
        self.engine = engine
        self.executed = self.reused = 0  # tests
        self._listener = listener
        self._thread = None if listens_on_any_thread else threading.get_ident()
        self._events: collections.deque[Event] = collections.deque()

    def emit(self, event: Event) -> None:
        """Any thread may call this. The listener is called on the thread that made this client, unless any will do."""
        self._events.append(event)
        if self._thread in (None, threading.get_ident()):
            self._deliver_events()

    def wait(self, future: Future[R]) -> R:
        done: queue.SimpleQueue[Future[R]] = queue.SimpleQueue()
        future.add_done_callback(done.put)
        try:
            return self._next_done(done).result()
        finally:
            self.engine.cancel(future)

    def call(self, function: Callable[[Worker], R]) -> R:
        return self.wait(self.engine.call(function))

    def map(self, stage: str, function: Callable[[Worker, T], R], items: Sequence[T]) -> list[R]:
        """The results in order, with progress. If calls raise, so does this, with the earliest item's error."""
        results = []
        if items:
            self.emit(Started(stage, len(items)))
        with contextlib.closing(self.imap(function, items, ahead=len(items))) as calls:
            for result in calls:
                results.append(result)
                self.emit(Advanced())
        return results

    def imap(self, function: Callable[[Worker, T], R], items: Iterable[T], ahead: int) -> Generator[R, None, None]:
        """The results in order, with at most `ahead` calls submitted and not yet given."""
        futures = (self.engine.call(partial(_apply, function, item)) for item in items)
        pending: collections.deque[Future[R]] = collections.deque()
        try:
            while True:
                pending.extend(itertools.islice(futures, ahead - len(pending)))
                if not pending:
                    return
                yield self.wait(pending.popleft())
        finally:
            for future in pending:
                self.engine.cancel(future)

    def judge_all(self, stage: str, jobs: Sequence[Job]) -> list[Result]:
        """The results in order, with progress counted in tests."""
        self.engine.pool.builder.plan_header(job.source for job in jobs)
        self.engine.pool.builder.warm_java.expect(len(jobs))
        self.emit(Started(stage, sum(len(job.problem.tests) for job in jobs)))
        results = {}
        with contextlib.closing(self.judge(enumerate(jobs), count_tests=True)) as judged:
            for index, result in judged:
                if isinstance(result, UsageError):
                    raise result
                results[index] = result
                self.emit(Judged(result))
        return [results[index] for index in range(len(jobs))]

    def judge(
        self, jobs: Iterable[tuple[T, Job]], count_tests: bool = False
    ) -> Generator[tuple[T, Result | UsageError], None, None]:
        """Gives each job's label and result as it finishes, or the reason why its source cannot be built here."""
        waiting = iter(jobs)
        running: dict[Future[Outcome], tuple[T, set[int]]] = {}
        done: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
        try:
            while True:
                while len(running) < _JOBS_PER_WORKER * self.engine.backend.capacity and (item := next(waiting, None)):
                    (label, job), ran = item, set[int]()
                    try:
                        future = self.engine.submit(job, on_test=partial(self._tested, job, ran, count_tests))
                    except UsageError as error:
                        yield label, error
                    else:
                        running[future] = label, ran
                        future.add_done_callback(done.put)
                if not running:
                    return
                future = self._next_done(done)
                (label, ran), (result, _, reused) = running.pop(future), future.result()
                self.executed += len(ran)
                self.reused += reused
                if count_tests:
                    self.emit(Advanced(len(result.tests) - len(ran)))
                yield label, result
        finally:
            for future in running:
                self.engine.cancel(future)

    def _tested(self, job: Job, ran: set[int], advance: bool, _: RuntimeInfo, index: int, test: TestResult) -> None:
        ran.add(index)
        self._events.append(Tested(job.problem.name, job.source.name, test))
        if advance:
            self._events.append(Advanced())

    def _next_done(self, done: queue.SimpleQueue[Future[R]]) -> Future[R]:
        while True:
            try:
                return done.get(timeout=_EVENT_DELAY_S)
            except queue.Empty:
                continue
            finally:
                self._deliver_events()

    def _deliver_events(self) -> None:
        while True:
            try:
                event = self._events.popleft()
            except IndexError:
                return
            self._listener(event)


def _apply(function: Callable[[Worker, T], R], item: T, worker: Worker) -> R:
    return function(worker, item)
