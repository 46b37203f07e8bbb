"""The workers, cache and languages behind one piece of work."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from judge.cache import Cache
from judge.errors import UsageError
from judge.formats.locate import bundled_root
from judge.grading.builder import Builder
from judge.grading.crew import Crew
from judge.languages.testlib import read_testlib
from judge.model.events import Event, Listener, Notice
from judge.model.package import Package
from judge.model.problem import MIB, Problem, Source
from judge.model.results import Containment, Finding, Report, Result
from judge.prepare.problem import prepare
from judge.sandbox import guards, machine
from judge.sandbox.client import temporary_folder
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
        secrets = [self.cache.folder, os.path.expanduser("~"), temporary_folder(), *private]
        secrets += [bundled_root() / "problems", bundled_root() / "testdata"]
        secrets += [folder for package in packages for folder in package.folders]
        contained, testlib = options.sandbox != "none", read_testlib(options.testlib)
        self.builder = Builder(self.cache, self.catalog, set(map(os.path.realpath, secrets)), contained, testlib)
        memory = max((options.applied_to(package).limits.memory for package in packages), default=256 * MIB)
        self.crew = Crew(self.builder, min(options.jobs or machine.default_jobs(memory), _MOST_JOBS))

    def __enter__(self) -> Self:
        try:
            self.containment = self._containment()
        except BaseException:
            self.crew.close()
            raise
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
        source = replace(source, language=self.catalog.of(source).id)
        self.builder.key(source)
        return source

    def report(self, results: Iterable[Result], findings: Iterable[Finding] = ()) -> Report:
        return Report(
            results=tuple(results),
            executed=self.executed,
            reused=self.reused,
            findings=tuple(findings),
            warnings=tuple(self._warnings),
            sandbox=self.containment,
        )

    def _containment(self) -> Containment:
        mode = self.options.sandbox or "auto"
        features = self.crew.workers[0].sandbox(forks=False).features
        if mode != "none" and (shortfall := guards.shortfall(features)):
            if mode == "strict":
                raise UsageError(f"--sandbox strict refuses to run: {shortfall}. Use Linux 5.13 or later with Landlock")
            self.emit(Notice(shortfall))
        enforced = guards.enforced(mode, features)
        return Containment(mode, enforced, tuple(guard.name for guard in guards.GUARDS if guard.name not in enforced))
