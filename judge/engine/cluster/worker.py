"""What one client keeps on one Dask worker: a worker pool, and the client's problems."""

import socket
import threading
import time
from concurrent.futures import CancelledError, Future
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from judge.cache import blobs
from judge.cache.cache import Cache
from judge.cache.eviction import Lease
from judge.engine.backend import Outcome, RuntimeInfo
from judge.engine.cluster import cores
from judge.engine.containment import hidden_paths
from judge.engine.pool import WorkerPool
from judge.errors import JudgeError, UsageError
from judge.graders.hosting import with_host
from judge.graders.worker import Worker
from judge.languages.builder import Builder
from judge.languages.catalog import Catalog
from judge.model.job import Job
from judge.model.problem import Blob, Problem, Source
from judge.model.results import Result, TestResult, Verdict
from judge.sandbox.guards import Mode

_IDLE_S = 30  # a client that was killed never says that it is done
_CALIBRATION_STEPS = 300_000
_CALIBRATION_ROUNDS = 9


class WorkerConfig(Struct, frozen=True):
    """The client's settings, which hold on every worker."""

    client: str  # a random id
    catalog: Catalog
    mode: Mode
    testlib: bytes | None
    private: tuple[str, ...]  # hidden on a worker too, in case the file system is shared
    memory: int  # the largest memory limit


class Capabilities(Struct, frozen=True):
    enforced: tuple[str, ...]
    runtimes: dict[str, RuntimeInfo]  # by language
    warnings: list[str]  # each completes "worker NAME ..."
    cores: int
    calibration_s: float


class JobRequest(Struct, frozen=True):
    problem: str  # the key that it was added under; empty if it is `carried`
    source: Source
    all_tests: bool
    known: dict[int, TestResult]
    carried: Problem | None = None
    files: list[bytes] = []  # of the carried problem's tests


class JobReply(Struct, frozen=True):
    runtime: RuntimeInfo
    tests: list[tuple[int, TestResult]]  # those that ran, by index
    result: Result


class RemoteWorker:
    def __init__(self, config: WorkerConfig, name: str) -> None:
        """Raises UsageError if the sandbox here falls short of the client's mode."""
        self._name = f"{socket.gethostname()}/{name}"
        self._cache = cache = Cache()
        self._cores = cores.usable_cores(config.memory)
        secrets = hidden_paths(cache, config.private)
        builder = Builder(cache, config.catalog, secrets, config.mode != "none", config.testlib)
        self._pool = WorkerPool(builder, len(self._cores), config.mode)
        self._problems: dict[str, Problem] = {}
        self._leases: dict[str, Lease] = {}  # on each problem's files
        self._running: dict[str, Future[Outcome]] = {}
        self._idle_timer = threading.Timer(_IDLE_S, self._release_idle_resources)

    def examine(self, languages: list[str]) -> Capabilities:
        runtimes, warnings = {}, [f"warns: {warning}" for warning in self._pool.warnings]
        with cores.holding_one(self._cores):
            for language in map(self._pool.builder.catalog.named, languages):
                try:
                    (runtime,) = self._pool.runtimes(language)
                    self._pool.call(partial(Worker.require_working, language=language), 0).result()
                    runtimes[language.id] = runtime._replace(worker=self._name)
                except (UsageError, JudgeError) as error:
                    warnings.append(f"gets no work in {language.id}: {error}")
            calibration_s = min(_time_fixed_work() for _ in range(_CALIBRATION_ROUNDS))
        self._restart_idle_timer()
        return Capabilities(self._pool.containment.enforced, runtimes, warnings, len(self._cores), calibration_s)

    def add_problem(self, key: str, problem: Problem) -> set[str]:
        """Gives the digests of the test files that it lacks. Raises JudgeError if a checker cannot be built here."""
        for checker in (*problem.checker.chain(), *filter(None, [problem.rules.interactor])):
            if checker.source:
                source = with_host(checker.source) if checker.name == "python" else checker.source
                with cores.holding_one(self._cores):
                    self._pool.call(partial(Worker.tool, source=source), 0).result()
        self._problems[key] = self._in_own_cache(problem)
        self._lease(key)
        return self._missing(self._problems[key])

    def judge(self, request: JobRequest, key: str) -> JobReply | None:
        """None if the problem or one of its files is not here, or if it was cancelled by its `key`."""
        if request.carried:
            problem = self._in_own_cache(request.carried)
            _lease = self._cache.lease([blob.path for blob in problem.blobs()])
            for data in request.files:
                blobs.store(self._cache, data)
        elif request.problem in self._problems:
            problem = self._problems[request.problem]
            self._lease(request.problem)
        else:
            return None
        self._idle_timer.cancel()
        job = Job(problem, request.source, request.all_tests, False, request.known)
        tests: list[tuple[int, TestResult]] = []
        try:
            with cores.holding_one(self._cores):
                self._running[key] = self._pool.submit(job, 0, lambda _, *test: tests.append(test))
                result, runtime, _ = self._running[key].result()
        except CancelledError:
            return None
        finally:
            self._running.pop(key, None)
            self._restart_idle_timer()
        if not runtime or (result.verdict is Verdict.JE and self._missing(problem)):
            return None
        return JobReply(runtime._replace(worker=self._name), tests, replace(result, worker=self._name))

    def cancel(self, key: str) -> None:
        if running := self._running.get(key):
            running.cancel()

    def close(self) -> None:
        self._idle_timer.cancel()
        self._pool.close()
        self._leases.clear()
        self._cache.trim()

    def _lease(self, key: str) -> None:
        if key not in self._leases:
            self._leases[key] = self._cache.lease([blob.path for blob in self._problems[key].blobs()])

    def _in_own_cache(self, problem: Problem) -> Problem:
        def here(blob: Blob) -> Blob:
            return Blob(self._cache.path("data", blob.digest), blob.digest, blob.size)

        tests = (
            replace(test, input=here(test.input), answer=test.answer and here(test.answer)) for test in problem.tests
        )
        return replace(problem, tests=tuple(tests))

    def _missing(self, problem: Problem) -> set[str]:
        return {blob.digest for blob in problem.blobs() if blobs.inode_if_intact(blob) is None}

    def _restart_idle_timer(self) -> None:
        self._idle_timer.cancel()
        self._idle_timer = timer = threading.Timer(_IDLE_S, self._release_idle_resources)
        timer.daemon = True
        timer.start()

    def _release_idle_resources(self) -> None:
        """Ends the sandboxes' processes and the leases. The next job starts them again."""
        self._leases.clear()
        self._pool.each_worker(Worker.close)


def _time_fixed_work() -> float:
    started, total = time.thread_time(), 0
    for step in range(_CALIBRATION_STEPS):
        total ^= step
    return time.thread_time() - started
