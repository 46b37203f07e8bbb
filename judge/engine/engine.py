"""Takes jobs from every command, and sends them to this machine's workers or to a cluster."""

from collections.abc import Callable, Collection
from concurrent.futures import Future
from typing import Any, TypeVar

from msgspec.structs import replace

from judge.engine.backend import Backend, Outcome, TestCallback, or_fail, resolve
from judge.engine.pool import WorkerPool
from judge.engine.reuse import ResultReuse, StoredRuns
from judge.graders.sources import telling_language
from judge.graders.worker import Worker
from judge.languages.messages import Messages
from judge.languages.outputs import require_outputs
from judge.languages.pypy import with_pypy
from judge.model.job import Job
from judge.model.problem import NO_RULES, OUTPUTS, Rules, Source

T = TypeVar("T")


class Engine:
    """Judges jobs until it is closed. Any thread may submit, and a job that fails harms no other.

    Jobs go to `cluster` if there is one, and otherwise to `pool`. Calls always go to the pool.
    """

    def __init__(self, pool: WorkerPool, cluster: Backend | None = None) -> None:
        self.pool = pool
        self.backend = cluster or pool
        self._submit = self.backend.submit

    def reuse_results(self, store: StoredRuns, rerun: bool = False) -> None:
        """From now on, runs only what `store` cannot answer."""
        self._submit = ResultReuse(self.backend, self.pool.builder, store, rerun).submit

    def with_language(self, source: Source, rules: Rules = NO_RULES, allowed: Collection[str] = ()) -> Source:
        """Raises UsageError if the language is unknown or not installed. `allowed` are a contest's, if it names any."""
        catalog = self.pool.builder.catalog
        source = replace(source, language=OUTPUTS) if rules.output_only else source
        language = catalog.of(
            with_pypy(telling_language(source, rules), catalog, rules, allowed, self.backend.runtimes)
        )
        self.backend.runtimes(language)
        return replace(source, language=language.id)

    def submit(self, job: Job, priority: int = 0, on_test: TestCallback = lambda *_: None) -> Future[Outcome]:
        """A higher priority runs first. If `on_test` raises, that exception is the job's outcome.

        Raises UsageError if the source is not of the kind that the problem takes.
        """
        require_outputs(job.source, job.problem)
        messages = Messages(job.source, self.pool.builder.catalog.of(job.source), job.problem.rules.included)
        running = self._submit(job, priority, lambda runtime, index, test: on_test(runtime, index, messages.test(test)))
        future: Future[Outcome] = Future()

        def finish() -> None:
            outcome = running.result()
            resolve(future, outcome._replace(result=messages.result(outcome.result)))

        future.add_done_callback(lambda _: running.cancel())
        running.add_done_callback(lambda _: or_fail(future, finish))
        return future

    def call(self, function: Callable[[Worker], T], priority: int = 0) -> Future[T]:
        """For work other than judging a submission, such as running a generator."""
        return self.pool.call(function, priority)

    def cancel(self, future: Future[Any]) -> None:
        """Drops a job or a call that is waiting, and stops a job's running tests."""
        future.cancel()

    def close(self) -> None:
        """Cancels what is left, and ends every process and thread."""
        if self.backend is not self.pool:
            self.backend.close()
        self.pool.close()
