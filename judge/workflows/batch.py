"""Judges many jobs, running only what the database cannot answer."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from judge.engine.executor import Finished, Ran, Site
from judge.graders.keys import program_key, test_keys
from judge.graders.state import Job, JudgingState
from judge.model.events import Advanced, Judged, Started, Tested
from judge.model.results import Result, TestResult, Verdict
from judge.storage.cache import digest
from judge.workflows.session import Session

if TYPE_CHECKING:  # `run` needs no SQLite
    from judge.storage.results import Store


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
        self._session.builder.plan_header(job.source for job in jobs)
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
        with contextlib.closing(self._session.executor.judge(self._unanswered(tasks, flights))) as stream:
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
            test = self._test_keys(news.job)[news.position]
            self._store.add_run(_key(flight.program, news.site), test, news.test)
        self._session.emit(Tested(news.job.problem.name, news.job.source.name, news.test))

    def _finished(self, flight: _Flight, news: Finished) -> None:
        site, result = news.site, replace(news.result, worker=news.site.worker, toolchain=news.site.toolchain or None)
        if self._store and result.verdict is not Verdict.JE:
            error = result.message if result.verdict is Verdict.CE else None
            self._store.add_program(_key(flight.program, site), site.worker, error)
        self._session.reused += sum(result.tests[index].verdict is not Verdict.SKIPPED for index in news.job.known)
        flight.tasks[0].deliver(result)
        for twin in flight.tasks[1:]:
            self._reuse(twin, replace(result, submission=twin.job.source.name, path=twin.job.source.path))

    def _unanswered(self, tasks: Iterable[Task], flights: dict[int, _Flight]) -> Iterator[Job]:
        for task in tasks:
            job, program = task.job, ""
            if self._store:
                program = program_key(job.source, job.problem.rules, self._session.builder)
                same = (each for each in flights.values() if each.program == program)
                if twin := next((each for each in same if each.tasks[0].job.problem is job.problem), None):
                    twin.tasks.append(task)
                    continue
                job, result = self._recalled(self._store, job, program)
                if result:
                    self._reuse(task, result)
                    continue
            flights[id(job)] = _Flight(program, [task])
            yield job

    def _recalled(self, store: "Store", job: Job, program: str) -> tuple[Job, Result | None]:
        """The job with what is known of it, and its result if that is enough."""
        keys, sites = self._test_keys(job), self._session.executor.sites(self._session.catalog.of(job.source))
        runs: dict[str, TestResult] = {}
        for site in sites:
            key = _key(program, site)
            if self._rerun and (id(job.problem), key) not in self._forgotten:
                self._forgotten.add((id(job.problem), key))
                store.forget(key, keys)
            runs |= (own := store.runs(key))
            worker, error = store.program(key)
            if error is not None or own:
                known = {
                    index: replace(runs[each], name=test.name, sample=test.sample)
                    for index, (test, each) in enumerate(zip(job.problem.tests, keys, strict=True))
                    if each in runs
                }
                attempt = JudgingState(job := replace(job, known=known))
                if error is not None:
                    attempt.stop(Verdict.CE, error)
                if attempt.finished:
                    return job, replace(attempt.result(), worker=worker, toolchain=site.toolchain)
        return job, None

    def _reuse(self, task: Task, result: Result) -> None:
        self._session.reused += sum(test.verdict is not Verdict.SKIPPED for test in result.tests)
        task.deliver(result)

    def _test_keys(self, job: Job) -> list[str]:
        if id(job.problem) not in self._keys:  # holding the problem keeps its id from being used again
            self._keys[id(job.problem)] = job.problem, test_keys(job.problem, self._session.builder)
        return self._keys[id(job.problem)][1]


def _key(program: str, site: Site) -> str:
    return digest(program, site.key)
