"""One thread that gives work to the engine in a fair order, and takes each outcome back."""

import itertools
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter, deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from judge.engine.engine import Engine
from judge.errors import JudgeError, Refused, cause_of

_T = TypeVar("_T")
_TICK_S = 0.25
_RETRY_S = 5.0


class FairQueue(Generic[_T]):
    """Teams take turns: next is a team with the fewest items running, and of those, the one served longest ago."""

    def __init__(self) -> None:
        self._waiting: dict[str, deque[_T]] = {}
        self._running: Counter[str] = Counter()
        self._last_turn: dict[str, int] = {}
        self._turns = itertools.count(1)

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def __iter__(self) -> Iterator[_T]:
        return itertools.chain.from_iterable(self._waiting.values())

    def add(self, team: str, item: _T) -> None:
        self._waiting.setdefault(team, deque()).append(item)

    def start(self) -> _T:
        team = min(self._waiting, key=lambda team: (self._running[team], self._last_turn.get(team, 0)))
        item = self._waiting[team].popleft()
        if not self._waiting[team]:
            del self._waiting[team]
        self._running[team] += 1
        self._last_turn[team] = next(self._turns)
        return item

    def finish(self, team: str) -> None:
        self._running[team] -= 1


class Task(ABC):
    owner: str | None = None  # whose turn it takes. With None, it runs behind all that have an owner
    is_retried = True  # after a fault of the machine
    fault: str | None = None  # why it waits to be tried again

    @abstractmethod
    def start(self, engine: Engine, priority: int) -> Future[Any] | None:
        """None if it is no longer needed."""

    @abstractmethod
    def finish(self, outcome: Any) -> None:
        """Takes the future's result. Raises Refused if that cannot be saved."""

    @abstractmethod
    def fail(self, error: Exception) -> None:
        """Takes an error that trying again would not cure."""


class Dispatcher:
    """A task that meets a full disk or a lost cluster is tried again after a few seconds, for as long as it takes."""

    def __init__(self, engine: Engine, on_tick: Callable[[], None], on_change: Callable[[], None]) -> None:
        self._engine, self._on_tick, self._on_change = engine, on_tick, on_change
        self._lock = threading.Lock()
        self._live: FairQueue[Task] = FairQueue()
        self._background: deque[Task] = deque()
        self._running: dict[Task, Future[Any] | None] = {}
        self._paused: dict[Task, float] = {}  # until when
        self._wakeups: SimpleQueue[Task | None] = SimpleQueue()  # a task whose future is done, or just a wake-up
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="judge-dispatcher", daemon=True)

    def open(self) -> None:
        self._thread.start()

    def close(self) -> None:
        self._closed = True
        self._wakeups.put(None)
        self._thread.join()

    def add(self, task: Task) -> None:
        with self._lock:
            self._enqueue(task)
        self._wakeups.put(None)

    def tasks(self) -> list[tuple[Task, bool]]:
        """All that have an owner or a fault, each with whether it is running."""
        with self._lock:
            waiting = [(task, False) for task in (*self._paused, *self._live)]
            return [(task, True) for task in self._running if task.owner] + waiting

    def _enqueue(self, task: Task) -> None:
        if task.owner:
            self._live.add(task.owner, task)
        else:
            self._background.append(task)

    def _run(self) -> None:
        while not self._closed:
            self._on_tick()
            while task := self._next_task():
                self._start(task)
            try:
                task = self._wakeups.get(timeout=_TICK_S)
            except Empty:
                continue
            if task and not self._closed:
                self._finish(task)

    def _next_task(self) -> Task | None:
        """The engine gets only what it can run at once, so that the order is decided here, as late as possible."""
        with self._lock:
            for task in [task for task, until in self._paused.items() if until <= time.monotonic()]:
                del self._paused[task]
                self._enqueue(task)
            capacity = self._engine.backend.capacity
            if self._live and sum(bool(task.owner) for task in self._running) < capacity:
                task = self._live.start()
            elif self._background and len(self._running) < capacity:
                task = self._background.popleft()
            else:
                return None
            self._running[task] = None
            return task

    def _start(self, task: Task) -> None:
        future: Future[Any] | None
        try:
            future = task.start(self._engine, 0 if task.owner else -1)
        except Exception as error:
            future = Future()
            future.set_exception(error)
        self._running[task] = future
        if future:
            future.add_done_callback(lambda _: self._wakeups.put(task))
        else:
            self._wakeups.put(task)
        self._on_change()

    def _finish(self, task: Task) -> None:
        future, task.fault = self._running[task], None
        try:
            if future:
                _hand_over(task, future)
        except Exception as error:
            task.fault = cause_of(error.__cause__ if isinstance(error, Refused) else error)
        with self._lock:
            del self._running[task]
            if task.owner:
                self._live.finish(task.owner)
            if task.fault:
                self._paused[task] = time.monotonic() + _RETRY_S
        self._on_change()


def _hand_over(task: Task, future: Future[Any]) -> None:
    try:
        outcome = future.result()
    except Exception as error:
        if task.is_retried and isinstance(error, JudgeError | OSError):
            raise
        task.fail(error)
    else:
        task.finish(outcome)
