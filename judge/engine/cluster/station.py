"""What one client keeps on one Dask worker: its sandboxes, and its problems."""

import contextlib
import os
import socket
import threading
import time
from collections.abc import Iterator

from msgspec import Struct

from judge.engine.cluster import cores, shipping
from judge.engine.containment import containment_of, secrets_here
from judge.engine.executor import Finished, Ran, Site
from judge.engine.local import Local
from judge.engine.pool import Crew
from judge.errors import JudgeError, UsageError
from judge.graders.exclusive import ExclusiveRunLock
from judge.graders.state import Job
from judge.languages.builder import Builder
from judge.languages.catalog import Catalog
from judge.languages.selftest import require_working
from judge.model.events import Notice
from judge.model.problem import Problem, Source
from judge.model.results import Result, TestResult, Verdict
from judge.sandbox.guards import Mode
from judge.storage.cache import Cache

_IDLE_S = 30  # a client that was killed never says that it is done
_CALIBRATION_STEPS = 300_000
_CALIBRATION_ROUNDS = 9


class Terms(Struct, frozen=True):
    """The client's settings, which hold on every worker."""

    client: str
    catalog: Catalog
    mode: Mode
    testlib: bytes | None
    private: tuple[str, ...]  # hidden on a worker too, in case the file system is shared
    memory: int


class Fitness(Struct, frozen=True):
    enforced: tuple[str, ...]
    sites: dict[str, Site]  # by language
    lacking: dict[str, str]  # why not, by language
    warnings: list[str]
    cores: int
    calibration_s: float


class Order(Struct, frozen=True):
    problem: str  # a digest
    source: Source
    all_tests: bool
    known: dict[int, TestResult]


class Delivery(Struct, frozen=True):
    site: Site
    ran: list[tuple[int, TestResult]]
    result: Result


class Station:
    def __init__(self, terms: Terms, name: str) -> None:
        self.cache = Cache()
        self._name = f"{socket.gethostname()}/{name}"
        self._terms = terms
        secrets = secrets_here(self.cache, terms.private)
        self._builder = Builder(self.cache, terms.catalog, secrets, terms.mode != "none", terms.testlib)
        self._cores = cores.own_cores(terms.memory)
        self._gate = ExclusiveRunLock()
        self._problems: dict[str, Problem] = {}
        self._idle: list[Local] = []
        self._warnings: list[str] = []
        self._lock = threading.Lock()
        self._timer = threading.Timer(_IDLE_S, self.rest)

    def examine(self, languages: list[str], tools: list[Source]) -> Fitness:
        """Raises UsageError or JudgeError if this machine can take no work at all."""
        sites, lacking = {}, {}
        with self._local() as local:
            worker = local.crew.workers[0]
            for source in tools:
                worker.tool(source)
            for language in map(self._terms.catalog.named, languages):
                try:
                    sites[language.id] = local.sites(language)[0]._replace(worker=self._name)
                    with self._gate.working():
                        require_working(worker, language)
                except (UsageError, JudgeError) as error:
                    sites.pop(language.id, None)
                    lacking[language.id] = str(error)
            calibration_s = min(_time_fixed_work() for _ in range(_CALIBRATION_ROUNDS))
        return Fitness(
            local.containment.enforced, sites, lacking, sorted(set(self._warnings)), len(self._cores), calibration_s
        )

    def judge(self, order: Order) -> Delivery:
        """Raises FileNotFoundError if the cache has lost one of the problem's files."""
        if order.problem not in self._problems:
            self._problems[order.problem] = shipping.unpacked(order.problem, self.cache)
        problem = self._problems[order.problem]
        with self._local() as local:
            *ran, finished = local.judge([Job(problem, order.source, order.all_tests, False, order.known)])
        assert isinstance(finished, Finished)
        blobs = (blob for test in problem.tests for blob in test.blobs)
        if finished.result.verdict is Verdict.JE and not all(os.path.exists(blob.path) for blob in blobs):
            raise FileNotFoundError
        tests = [(each.position, each.test) for each in ran if isinstance(each, Ran)]
        return Delivery(finished.site._replace(worker=self._name), tests, finished.result)

    def rest(self) -> None:
        """Ends the processes that no job is using. They start again if needed."""
        with self._lock:
            self._timer.cancel()
            idle, self._idle, self._problems = self._idle, [], {}
        for local in idle:
            local.crew.close()

    @contextlib.contextmanager
    def _local(self) -> Iterator[Local]:
        with cores.holding_one(self._cores):
            with self._lock:
                local = self._idle.pop() if self._idle else None
            crew = local.crew if local else Crew(self._builder, 1, self._gate)
            try:
                local = local or Local(crew, containment_of(crew, self._terms.mode, self._note))
                yield local
            except BaseException:
                crew.close()
                raise
            with self._lock:
                self._idle.append(local)
                self._timer.cancel()
                self._timer = threading.Timer(_IDLE_S, self.rest)
                self._timer.daemon = True
                self._timer.start()

    def _note(self, event: object) -> None:
        if isinstance(event, Notice):
            self._warnings.append(event.message)


def _time_fixed_work() -> float:
    started, total = time.thread_time(), 0
    for step in range(_CALIBRATION_STEPS):
        total ^= step
    return time.thread_time() - started
