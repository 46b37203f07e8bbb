"""This machine's workers, each used by one thread at a time."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from judge.cache.cache import digest
from judge.engine.backend import Outcome, RuntimeInfo, TestCallback, resolve
from judge.engine.containment import check_sandbox, low_ulimits
from judge.engine.scheduler import PendingCall, PendingJob, Scheduler, Step
from judge.errors import JudgeError, UsageError
from judge.graders.exclusive import ExclusiveRunLock
from judge.graders.group_grader import grade
from judge.graders.scoring import Grading
from judge.graders.state import JudgingState
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.languages.builder import Builder
from judge.languages.catalog import Language
from judge.languages.compiler import CompileError
from judge.model.job import Job
from judge.model.results import Verdict
from judge.sandbox.client import Sandbox
from judge.sandbox.guards import Mode

T = TypeVar("T")


class WorkerPool:
    """A backend. Any thread may call any method."""

    def __init__(
        self, builder: Builder, size: int, mode: Mode, started: Sandbox | None = None, for_host: Sandbox | None = None
    ) -> None:
        """Raises UsageError if `mode` is strict and a guard is missing. The first worker gets the sandboxes."""
        self.builder = builder
        self.capacity = size
        self._run_lock = ExclusiveRunLock()
        self._workers = [Worker(builder, self._run_lock, started, for_host)]
        self._workers += [Worker(builder, self._run_lock) for _ in range(size - 1)]
        self._idle = self._workers[::-1]  # a stack, so that the worker used last is used next
        self._threads = ThreadPoolExecutor(size, thread_name_prefix="judge")
        self._scheduler = Scheduler()
        self._lock = threading.Lock()
        self._closed = False
        self._ulimits = low_ulimits()
        try:
            self.containment, self.warnings = check_sandbox(self._workers[0].sandbox("single").features, mode)
        except BaseException:
            self.close()
            raise

    def runtimes(self, language: Language) -> Sequence[RuntimeInfo]:
        toolchain = self.builder.toolchain(language)
        return [RuntimeInfo(digest(toolchain.key, self.containment.enforced, self._ulimits), toolchain.version)]

    def submit(self, job: Job, priority: int, on_test: TestCallback) -> Future[Outcome]:
        (runtime,) = self.runtimes(self.builder.catalog.of(job.source))
        pending = PendingJob(JudgingState(job), runtime, priority, on_test)
        pending.future.add_done_callback(partial(self._stop_tests, pending.workers))
        self._add(pending, priority)
        return pending.future

    def call(self, function: Callable[[Worker], T], priority: int) -> Future[T]:
        """Runs `function` on a worker. Cancelling does not stop a call that has begun."""
        future: Future[T] = Future()
        self._add(PendingCall(function, future), priority)
        return future

    def each_worker(self, action: Callable[[Worker], None]) -> None:
        """Waits until no worker is busy, and then applies `action` to each."""
        with self._run_lock.working(), self._run_lock.alone():
            for worker in self._workers:
                action(worker)

    def close(self) -> None:
        with self._lock:
            self._closed, unfinished = True, self._scheduler.clear()
        for future in unfinished:
            future.cancel()
        for worker in self._workers:
            worker.interrupt()
        self._threads.shutdown()
        for worker in self._workers:
            worker.close()

    def _add(self, work: PendingCall | PendingJob, priority: int) -> None:
        with self._lock:
            if self._closed:
                raise JudgeError("the engine is closed")
            self._scheduler.add(work, priority)
            self._wake(1)

    def _wake(self, count: int) -> None:
        """The lock must be held."""
        for _ in range(0 if self._closed else min(count, len(self._idle))):
            self._threads.submit(self._work, self._idle.pop())

    def _work(self, worker: Worker) -> None:
        step = None
        while step := self._next_step(worker, step):
            with self._run_lock.working():
                try:
                    self._take_step(worker, step)
                except BaseException as error:
                    if not isinstance(error, JudgeError | UsageError | CompileError):
                        worker.close()  # it may have left a sandbox in the middle of a run
                    resolve(step.work.future, error)

    def _next_step(self, worker: Worker, last: Step | None) -> Step | None:
        with self._lock:
            if not (step := self._scheduler.next_step(worker, last)):
                self._idle.append(worker)
            return step

    def _take_step(self, worker: Worker, step: Step) -> None:
        if isinstance(step.work, PendingCall):
            resolve(step.work.future, step.work.function(worker))
            return
        pending = step.work
        if step.part is None:
            self._build(worker, pending)
        elif isinstance(step.part, Grading):
            self._grade(worker, pending, step.part)
        else:
            self._run_test(worker, pending, step.part)
        with self._lock:
            result = pending.state.result() if pending.state.finished else None
        if result:
            result = replace(result, toolchain=pending.runtime.toolchain)
            resolve(pending.future, Outcome(result, pending.runtime))

    def _build(self, worker: Worker, pending: PendingJob) -> None:
        job = pending.state.job
        try:
            pending.submission = CompiledSubmission(worker, job.problem, job.source)
        except CompileError as error:
            pending.state.stop(Verdict.CE, str(error))
        except (JudgeError, UsageError, OSError) as error:
            pending.state.stop(Verdict.JE, str(error))
        if job.parallel:
            with self._lock:
                self._wake(len(job.problem.tests) - 1)

    def _run_test(self, worker: Worker, pending: PendingJob, index: int) -> None:
        assert pending.submission
        try:
            result = pending.submission.run_test(worker, pending.state.job.problem.tests[index])
            if not pending.future.done():  # otherwise the run may have been stopped half-way
                pending.on_test(pending.runtime, index, result)
                with self._lock:
                    pending.state.record(index, result)
        finally:
            with self._lock:  # only now, or another worker could start a test that this result makes needless
                pending.workers.remove(worker)

    def _grade(self, worker: Worker, pending: PendingJob, grading: Grading) -> None:
        grader = pending.state.job.problem.rules.group_grader
        assert grader
        try:
            graded = grade(worker, grader, grading)
            with self._lock:
                pending.state.record_grade(graded)
        finally:
            with self._lock:
                pending.workers.remove(worker)

    def _stop_tests(self, workers: set[Worker], _: object) -> None:
        with self._lock:
            for worker in workers:
                worker.cancel()
