"""What judging on this machine and judging on a cluster have in common."""

from collections.abc import Generator, Iterable, Sequence
from typing import NamedTuple, Protocol

from judge.graders.state import Job
from judge.languages.catalog import Language
from judge.model.results import Containment, Result, TestResult


class Site(NamedTuple):
    """Where a job runs. Results are interchangeable between sites with one key."""

    key: str  # a digest of the toolchain and the sandbox's guards
    toolchain: str
    worker: str | None = None


class Ran(NamedTuple):
    job: Job
    site: Site
    position: int  # among the problem's tests
    test: TestResult


class Finished(NamedTuple):
    job: Job
    site: Site
    result: Result


class Executor(Protocol):
    @property
    def containment(self) -> Containment: ...

    def sites(self, language: Language) -> Sequence[Site]:
        """Where this language could run, one for each key. Raises MissingToolchain if nowhere."""

    def judge(self, jobs: Iterable[Job]) -> Generator[Ran | Finished, None, None]:
        """Draws on `jobs` only as there is room, and only from the caller's thread."""
