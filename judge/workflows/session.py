"""The workers, cache and languages behind one piece of work."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from judge.engine.containment import containment_of, secrets_here
from judge.engine.executor import Executor
from judge.engine.local import Local
from judge.engine.pool import Crew
from judge.languages.builder import Builder
from judge.languages.testlib import read_testlib
from judge.model.events import Event, Listener, Notice
from judge.model.package import Package
from judge.model.problem import MIB, Problem, Source
from judge.model.results import Finding, Report, Result
from judge.problems.prepare import prepare
from judge.sandbox import machine
from judge.storage.cache import Cache
from judge.workflows.options import Options

_MOST_JOBS = 256


class Session:
    """A context manager. `private` are paths, besides the packages, that no program may read."""

    def __init__(
        self,
        options: Options,
        listener: Listener | None,
        packages: Sequence[Package] = (),
        private: Iterable[str | Path] = (),
    ) -> None:
        self.options = options
        self._listener = listener
        self._warnings: list[str] = []
        self.executed = self.reused = 0
        self.cache = Cache(options.cache)
        self.catalog = options.catalog()
        if options.lang:
            self.catalog.named(options.lang)
        secrets = secrets_here(self.cache, [*private, *(folder for package in packages for folder in package.folders)])
        self.builder = Builder(
            self.cache, self.catalog, secrets, options.sandbox != "none", read_testlib(options.testlib)
        )
        memory = max((options.applied_to(package).limits.memory for package in packages), default=256 * MIB)
        self.crew = Crew(self.builder, min(options.jobs or machine.default_jobs(memory), _MOST_JOBS))

    def __enter__(self) -> Self:
        try:
            containment = containment_of(self.crew, self.options.sandbox or "auto", self.emit)
        except BaseException:
            self.crew.close()
            raise
        self.executor: Executor = Local(self.crew, containment)
        return self

    def __exit__(self, *_: object) -> None:
        self.crew.close()

    def emit(self, event: Event) -> None:
        if isinstance(event, Notice):
            self._warnings.append(event.message)
        if self._listener:
            self._listener(event)

    def release_hosts(self) -> None:
        """Frees their memory, and makes the next call load the problem's code afresh."""
        for worker in self.crew.workers:
            worker.release_hosts()

    def prepare(self, package: Package) -> Problem:
        for note in package.notes:
            if f"{package.name}: {note}" not in self._warnings:
                self.emit(Notice(f"{package.name}: {note}"))
        return prepare(self.options.applied_to(package), self.crew, self.emit)

    def with_language(self, source: Source) -> Source:
        """Raises UsageError if its language is unknown or not installed."""
        language = self.catalog.of(source)
        self.executor.sites(language)
        self.builder.layout(source, language)
        return replace(source, language=language.id)

    def report(self, results: Iterable[Result], findings: Iterable[Finding] = ()) -> Report:
        return Report(
            results=tuple(results),
            executed=self.executed,
            reused=self.reused,
            findings=tuple(findings),
            warnings=tuple(self._warnings),
            sandbox=self.executor.containment,
        )
