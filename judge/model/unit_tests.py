"""Unit tests: their files, their list, and what running them needs."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from judge.model.scoring import Group


class TestFile(Struct, frozen=True):
    """A file of unit tests. `files` holds it, and the code and data that it uses."""

    name: str
    framework: Literal["pytest", "junit4", "junit5"]
    files: tuple[tuple[str, bytes], ...]


class UnitTests(Struct, frozen=True):
    libraries: tuple[tuple[str, bytes], ...] = ()  # jars
    runner: str = ""  # a digest of the code that runs the tests


class UnitTest(Struct, frozen=True):
    name: str
    file: str
    id: str  # by which its framework finds it
    sample: bool = False

    @property
    def function(self) -> str:
        """With its classes and without parameters, as in TestPush::test_one."""
        return self.name.removeprefix(f"{self.file}::").partition("[")[0].partition(" (")[0]


class UnitTestPlan(Struct, frozen=True, kw_only=True):
    """Unit tests before they are listed. Until then, their package has no tests, and its scoring is a total."""

    files: tuple[TestFile, ...]
    stored: str = ""  # a handout's list of tests, as JSON
    settings: str  # those that `arrange` follows, for the problem's fingerprint
    arrange: Callable[[Sequence[UnitTest]], tuple[list[UnitTest], Group]]  # marks samples, and scores
