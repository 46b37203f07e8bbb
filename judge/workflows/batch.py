"""Judges many jobs, running only what the database cannot answer."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from judge.execution.local import Finished, Ran, judge_locally
from judge.grading.attempt import Attempt, Job
from judge.grading.keys import test_keys
from judge.model.events import Advanced, Judged, Started, Tested
from judge.model.results import Result, TestResult, Verdict
from judge.workflows.session import Session

if TYPE_CHECKING:  # `run` needs no SQLite
    from judge.store.results import Store

_BUILD = ""  # stands for a test, in the key of a compile error


class Task(NamedTuple):
    job: Job
    deliver: Callable[[Result], None]


class _Flight(NamedTuple):
    program: str
    tasks: list[Task]  # the first is the one that runs; the others have the same source


class Batch:
    """Without a store, it runs everything. With `rerun`, it forgets a program's old runs first."""

    def __init__(self, session: Session, store: "Store | None" = None, rerun: bool = False) -> None:
        self._session = session
        self._store = store
        self._rerun = rerun
        self._forgotten: set[tuple[int, str]] = set()
        self._keys: dict[int, tuple[object, list[str]]] = {}

    def judge_all(self, stage: str, jobs: Sequence[Job]) -> list[Result]:
        """The results in order, with progress counted in tests."""
        emit = self._session.emit
        emit(Started(stage, sum(len(job.problem.tests) for job in jobs)))
        results: dict[int, Result] = {}
        ran = dict.fromkeys((id(job.source) for job in jobs), 0)

        def tested(job: Job) -> None:
            ran[id(job.source)] += 1
            emit(Advanced())

        def task(index: int, job: Job) -> Task:
            def deliver(result: Result) -> None:
                results[index] = result
                emit(Advanced(len(job.problem.tests) - ran[id(job.source)]))
                emit(Judged(result))

            return Task(job, deliver)

        self.judge((task(index, job) for index, job in enumerate(jobs)), tested)
        return [results[index] for index in range(len(jobs))]

    def judge(self, tasks: Iterable[Task], tested: Callable[[Job], None] | None = None) -> None:
        flights: dict[int, _Flight] = {}
        with contextlib.closing(judge_locally(self._session.crew, self._unanswered(tasks, flights))) as stream:
            for news in stream:
                if isinstance(news, Finished):
                    self._finished(flights.pop(id(news.job)), news)
                else:
                    self._ran(flights[id(news.job)], news)
                    if tested:
                        tested(news.job)

    def _ran(self, flight: _Flight, news: Ran) -> None:
        self._session.executed += 1
        if self._store and news.test.verdict is not Verdict.JE:
            self._store.add_run(flight.program, self._test_keys(news.job)[news.position], news.test)
        self._session.emit(Tested(news.job.problem.name, news.job.source.name, news.test))

    def _finished(self, flight: _Flight, news: Finished) -> None:
        result = news.result
        if self._store and result.verdict is Verdict.CE:
            self._store.add_run(flight.program, _BUILD, TestResult(_BUILD, Verdict.CE, result.message))
        self._session.reused += sum(result.tests[index].verdict is not Verdict.SKIPPED for index in news.job.known)
        flight.tasks[0].deliver(result)
        for twin in flight.tasks[1:]:
            self._reuse(twin, replace(result, submission=twin.job.source.name, path=twin.job.source.path))

    def _unanswered(self, tasks: Iterable[Task], flights: dict[int, _Flight]) -> Iterator[Job]:
        for task in tasks:
            job, program = task.job, ""
            if self._store:
                program = self._session.builder.key(job.source)
                same = (each for each in flights.values() if each.program == program)
                if twin := next((each for each in same if each.tasks[0].job.problem is job.problem), None):
                    twin.tasks.append(task)
                    continue
                attempt = self._recalled(self._store, job, program)
                if attempt.finished:
                    self._reuse(task, attempt.result())
                    continue
                job = attempt.job
            flights[id(job)] = _Flight(program, [task])
            yield job

    def _recalled(self, store: "Store", job: Job, program: str) -> Attempt:
        keys = self._test_keys(job)
        if self._rerun and (id(job.problem), program) not in self._forgotten:
            self._forgotten.add((id(job.problem), program))
            store.forget_runs(program, [_BUILD, *keys])
        runs = store.runs(program)
        known = {
            index: replace(runs[key], name=test.name, sample=test.sample)
            for index, (test, key) in enumerate(zip(job.problem.tests, keys, strict=True))
            if key in runs
        }
        attempt = Attempt(replace(job, known=known))
        if _BUILD in runs:
            attempt.stop(Verdict.CE, runs[_BUILD].message)
        return attempt

    def _reuse(self, task: Task, result: Result) -> None:
        self._session.reused += sum(test.verdict is not Verdict.SKIPPED for test in result.tests)
        task.deliver(result)

    def _test_keys(self, job: Job) -> list[str]:
        if id(job.problem) not in self._keys:  # holding the problem keeps its id from being used again
            keys = test_keys(job.problem, self._session.builder, self._session.containment.enforced)
            self._keys[id(job.problem)] = job.problem, keys
        return self._keys[id(job.problem)][1]
