"""The engine, cache and languages behind one command.

The engine's modules are imported late, while the first sandboxes' processes are starting.
"""

import contextlib
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from judge.cache.cache import Cache
from judge.cache.eviction import Lease
from judge.engine.client import EngineClient
from judge.engine.containment import hidden_paths, mode_on
from judge.errors import JudgeError, UsageError
from judge.languages.pypy import PYPY, wants_pypy
from judge.languages.testlib import read_testlib
from judge.model.events import Event, Listener, Notice
from judge.model.package import Package
from judge.model.problem import MIB, NO_RULES, OUTPUTS, Problem, Rules, Source
from judge.model.results import Finding, Report, Result
from judge.sandbox import machine
from judge.sandbox.client import Sandbox
from judge.session.options import Options

if TYPE_CHECKING:
    from judge.engine.cluster.address import Cluster
    from judge.engine.cluster.pool import ClusterPool
    from judge.engine.pool import WorkerPool

_MAX_JOBS = 256


class Session(EngineClient):
    """A context manager. `private` are paths, besides the packages, that no program may read."""

    def __init__(
        self,
        options: Options,
        listener: Listener | None,
        packages: Sequence[Package] = (),
        private: Iterable[str | Path] = (),
        cluster: "Cluster | None" = None,
        listens_on_any_thread: bool = False,
    ) -> None:
        self.options = options
        self.cache = Cache(options.cache)
        self.catalog = options.catalog()
        if options.lang:
            self.catalog.named(options.lang)
        secrets = hidden_paths(self.cache, [*private, *(folder for package in packages for folder in package.folders)])
        contained, testlib = options.sandbox != "none", read_testlib(options.testlib)
        memory = max((options.applied_to(package).limits.memory for package in packages), default=256 * MIB)
        size = min(options.jobs or machine.default_jobs(memory), _MAX_JOBS)
        sandbox = Sandbox(contained, "single")
        needs_host = not cluster and any(package.checker.name == "python" for package in packages)
        for_host = Sandbox(contained, "tools") if needs_host else None
        from judge.engine.engine import Engine
        from judge.engine.pool import WorkerPool
        from judge.languages.builder import Builder

        self.builder = Builder(self.cache, self.catalog, secrets, contained, testlib)
        pool = WorkerPool(self.builder, size, mode_on("own", options.sandbox), sandbox, for_host)
        self._warnings: dict[str, None] = {}
        self._derived_limits: dict[str, float] = {}
        self._leases: list[Lease] = []  # on the prepared problems' test files
        try:
            self._cluster = self._connect(cluster, pool, memory) if cluster else None
        except BaseException:
            pool.close()
            raise
        super().__init__(Engine(pool, self._cluster), listener or (lambda _: None), listens_on_any_thread)

    def __enter__(self) -> Self:
        try:
            for warning in self.engine.pool.warnings:
                self.warn_once(warning)
        except BaseException:
            self.engine.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.close()
        self._leases.clear()
        self.cache.trim()

    def emit(self, event: Event) -> None:
        if isinstance(event, Notice) and event.is_warning:
            self._warnings[event.message] = None
        super().emit(event)

    def warn_once(self, message: str) -> None:
        if message not in self._warnings:
            self.emit(Notice(message))

    def release_hosts(self) -> None:
        """Ends the loaded Python checkers, validators and generators, so that the next call loads them afresh."""
        self.engine.pool.each_worker(lambda worker: worker.release_hosts())

    def prepare(self, package: Package) -> Problem:
        """A snapshot that lasts as long as the session. Raises JudgeError if one of the problem's programs fails."""
        problem, lease = self.prepare_leased(package)
        self._leases.append(lease)
        return problem

    def prepare_leased(self, package: Package) -> tuple[Problem, Lease]:
        """A snapshot that lasts as long as its lease."""
        from judge.session.prepare import prepare

        for note in package.notes:
            self.warn_once(f"{package.name}: {note}")
        package = self.options.applied_to(package)
        with self.cache.trimming_paused():
            problem = prepare(package, self)
            lease = self.cache.lease({blob.path for blob in problem.blobs()}, already_marked=True)
        if not package.timing:
            return problem, lease
        from judge.session.time_limit import derived_limit, remember_limit

        time_s = self._derived_limits[package.name] = derived_limit(problem, package.timing, self)
        remember_limit(package, time_s, self.cache)
        return replace(problem, limits=replace(problem.limits, time_s=time_s)), lease

    def with_points(self, package: Package) -> Package:
        """Fills in the points that only the checker knows. If that fails, `prepare` will fail too, and say why."""
        if package.scoring.needs_answers():
            with contextlib.suppress(JudgeError):
                return replace(package, known_points=self.prepare(package).scoring.points)
        return package

    def with_language(self, source: Source, rules: Rules = NO_RULES) -> Source:
        """Raises UsageError if its language is unknown or not installed, or if its files make no program."""
        from judge.graders.sources import for_rules

        source = self.engine.with_language(source, rules)
        language = self.catalog.of(source)
        self.builder.layout(for_rules(source, language, rules), language)
        return source

    def start_cluster(self, problems: Sequence[Problem], sources: Iterable[Source]) -> None:
        """Waits until the cluster's workers, if there is a cluster, are checked for these problems and sources."""
        if not (self._cluster and problems):
            return
        languages = {OUTPUTS for problem in problems if problem.rules.output_only}
        for source in sources:
            try:
                languages.add(language := self.catalog.of(source).id)
            except UsageError:
                continue
            if (
                language == "python"
                and not source.language
                and any(wants_pypy(source, each.rules) for each in problems)
            ):
                languages.add(PYPY)
        self.start_cluster_for(languages, problems)

    def start_cluster_for(self, languages: Collection[str], problems: Sequence[Problem] = ()) -> None:
        if self._cluster and languages:
            self.wait(self._cluster.start(languages, problems))

    def report(self, results: Iterable[Result], findings: Iterable[Finding] = ()) -> Report:
        return Report(
            results=tuple(results),
            executed=self.executed,
            reused=self.reused,
            findings=tuple(findings),
            warnings=tuple(self._warnings),
            derived_limits=dict(self._derived_limits),
            sandbox=self.engine.backend.containment,
        )

    def _connect(self, cluster: "Cluster", pool: "WorkerPool", memory: int) -> "ClusterPool":
        try:
            from judge.engine.cluster.pool import ClusterPool
        except ImportError:
            remedy = "in a clone of judge, run: pip install '.[cluster]' (the extra of judge-harness[cluster])"
            raise UsageError(f"--cluster needs Dask; {remedy}") from None
        return ClusterPool(cluster, pool, mode_on("cluster", self.options.sandbox), memory, self.warn_once)
