"""What the worker pool, the cluster and the reuse of results have in common."""

import contextlib
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, InvalidStateError
from typing import NamedTuple, Protocol, TypeVar

from judge.languages.catalog import Language
from judge.model.job import Job
from judge.model.results import Containment, Result, TestResult

T = TypeVar("T")


class RuntimeInfo(NamedTuple):
    """Where a job runs. A result from one runtime holds for any other with the same key."""

    key: str  # a digest of the toolchain, the sandbox's guards and the shell's limits
    toolchain: str
    worker: str | None = None


class Outcome(NamedTuple):
    result: Result
    runtime: RuntimeInfo | None  # None if it never ran
    reused: int = 0  # how many of its tests were answered by stored runs


# Is told of each test that has run: where, the test's index, and its result. It is called on the engine's threads.
TestCallback = Callable[[RuntimeInfo, int, TestResult], None]


class Backend(Protocol):
    @property
    def containment(self) -> Containment: ...

    @property
    def capacity(self) -> int:
        """How many jobs it runs at once."""

    def runtimes(self, language: Language) -> Sequence[RuntimeInfo]:
        """Where this language can run, one for each key. Raises MissingToolchain if nowhere."""

    def submit(self, job: Job, priority: int, on_test: TestCallback) -> Future[Outcome]:
        """The future can be cancelled at any time before it has a result."""

    def close(self) -> None: ...


def resolve(future: Future[T], outcome: T | BaseException) -> None:
    """Gives a future its result or its exception, unless it was cancelled."""
    with contextlib.suppress(InvalidStateError):
        if isinstance(outcome, BaseException):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)


def or_fail(future: Future[T], action: Callable[[], None]) -> None:
    """An exception in a future's callback would be lost, so it goes to whoever waits for `future`."""
    try:
        action()
    except CancelledError:
        future.cancel()
    except BaseException as error:
        resolve(future, error)
