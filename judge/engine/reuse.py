"""Answers jobs from the stored runs where it can, and stores each new run as it arrives."""

import threading
from collections.abc import Collection, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple, Protocol
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from judge.cache.cache import digest
from judge.engine.backend import Backend, Outcome, RuntimeInfo, TestCallback, or_fail, resolve
from judge.graders.keys import program_key, test_keys
from judge.graders.state import JudgingState
from judge.languages.builder import Builder
from judge.model.job import Job
from judge.model.problem import Problem
from judge.model.results import Result, TestResult, Verdict


class StoredRuns(Protocol):
    """The outcome of each program on each test. Both are named by digests."""

    def recall(self, program: str) -> tuple[str | None, str | None, dict[str, TestResult]]: ...

    def add_run(self, program: str, test: str, outcome: TestResult) -> None: ...

    def add_program(self, program: str, worker: str | None, error: str | None) -> None: ...

    def forget(self, program: str, tests: Collection[str]) -> None: ...


class _Request(NamedTuple):
    job: Job
    priority: int
    on_test: TestCallback
    future: Future[Outcome]
    program: str
    tests: Sequence[str]  # their keys


class ResultReuse:
    """Stands in front of a backend. With `rerun`, it forgets each program's runs when it first meets the program."""

    def __init__(self, backend: Backend, builder: Builder, store: StoredRuns, rerun: bool) -> None:
        self._backend = backend
        self._builder = builder
        self._store = store
        self._forgotten: set[tuple[Problem, str]] | None = set() if rerun else None
        self._test_keys: WeakKeyDictionary[Problem, list[str]] = WeakKeyDictionary()
        # For each job that is running, the identical ones that wait to reuse its runs.
        self._duplicates: dict[object, list[_Request]] = {}
        self._lock = threading.Lock()

    def submit(self, job: Job, priority: int, on_test: TestCallback) -> Future[Outcome]:
        if job.problem not in self._test_keys:
            self._test_keys[job.problem] = test_keys(job.problem, self._builder)
        program = program_key(job.source, job.problem, self._builder)
        request = _Request(job, priority, on_test, Future(), program, self._test_keys[job.problem])
        self._start(request)
        return request.future

    def _start(self, request: _Request) -> None:
        key = request.job.problem, request.program, request.priority
        with self._lock:
            if key in self._duplicates:
                self._duplicates[key].append(request)
                return
            recalled = self._recall(request)
            if isinstance(recalled, Job):
                running = self._backend.submit(recalled, request.priority, partial(self._save_run, request))
                self._duplicates[key] = []
        if isinstance(recalled, Outcome):
            resolve(request.future, recalled)
        else:
            request.future.add_done_callback(lambda _: running.cancel())
            running.add_done_callback(partial(self._finish, request._replace(job=recalled), key))

    def _recall(self, request: _Request) -> Job | Outcome:
        """The outcome if the stored runs settle it, or else the job with those runs."""
        job, runs = request.job, dict[str, TestResult]()
        for runtime in self._backend.runtimes(self._builder.catalog.of(job.source)):
            program = digest(request.program, runtime.key)
            if job.rerun:
                self._store.forget(program, request.tests)
            elif self._forgotten is not None and (job.problem, program) not in self._forgotten:
                self._forgotten.add((job.problem, program))
                self._store.forget(program, request.tests)
            worker, compile_error, own = self._store.recall(program)
            if compile_error is None and not own:
                continue
            runs |= own
            known = {
                index: replace(runs[key], name=test.name, sample=test.sample)
                for index, (test, key) in enumerate(zip(job.problem.tests, request.tests, strict=True))
                if key in runs
            }
            state = JudgingState(job := replace(job, known=known))
            if compile_error is not None:
                state.stop(Verdict.CE, compile_error)
            if state.finished:
                result = replace(state.result(), worker=worker, toolchain=runtime.toolchain)
                return Outcome(result, runtime, _count_reused(result, range(len(result.tests))))
        return job

    def _save_run(self, request: _Request, runtime: RuntimeInfo, index: int, result: TestResult) -> None:
        if result.verdict is not Verdict.JE:
            self._store.add_run(digest(request.program, runtime.key), request.tests[index], result)
        request.on_test(runtime, index, result)

    def _finish(self, request: _Request, key: object, running: Future[Outcome]) -> None:
        or_fail(request.future, lambda: self._save_program(request, running.result()))
        with self._lock:
            duplicates = self._duplicates.pop(key)
        for duplicate in duplicates:
            if not duplicate.future.cancelled():
                or_fail(duplicate.future, partial(self._start, duplicate))

    def _save_program(self, request: _Request, outcome: Outcome) -> None:
        result, runtime, _ = outcome
        if runtime and result.verdict is not Verdict.JE:
            error = result.message if result.verdict is Verdict.CE else None
            self._store.add_program(digest(request.program, runtime.key), runtime.worker, error)
        resolve(request.future, Outcome(result, runtime, _count_reused(result, request.job.known)))


def _count_reused(result: Result, known: Iterable[int]) -> int:
    return sum(result.tests[index].verdict is not Verdict.SKIPPED for index in known)
