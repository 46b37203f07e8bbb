"""Unit tests: their files, their list, and what running them needs."""

from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from judge.model.scoring import Group

Shown = Literal["verdicts", "names", "all"]  # what students see of a secret test
CFrameworkId = Literal["googletest", "catch2", "catch3", "doctest", "unity"]


class Isolation(Struct, frozen=True):
    """What a Python test needs in order to run apart from the submission, as its run on the reference solver showed."""

    uses: tuple[str, ...]  # see graders/hosts/python/guard.py
    pipe_s: int  # the most CPU time that passing values between the two may take
    rests_on_eq: bool = False  # it lets the submission's objects answer `==`


class TestFile(Struct, frozen=True):
    """A file of unit tests. `files` holds it, and the code and data that it uses.

    As a test's input, it also says how that test is run.
    """

    name: str
    framework: Literal["pytest", "junit4", "junit5", "junit4+junit5"] | CFrameworkId
    files: tuple[tuple[str, bytes], ...]
    isolation: Isolation | None = None
    why_in_process: str = ""  # for a Python test without `isolation`
    shown: Shown | None = None  # in place of the problem's `secret_tests`
    batch: tuple[str, ...] = ()  # the ids of the JUnit tests that are first tried in one JVM

    @property
    def frameworks(self) -> list[str]:
        return self.framework.split("+")


class UnitTests(Struct, frozen=True):
    libraries: tuple[tuple[str, bytes], ...] = ()  # jars
    runner: str = ""  # a digest of the code that runs the tests
    classes: tuple[str, ...] = ()  # those of the reference solver's and the included Java classes that the tests name


class UnitTest(Struct, frozen=True):
    name: str
    file: str
    id: str  # by which its framework finds it
    sample: bool = False
    weight: float | None = None  # from Gradescope's decorators, as `shown` is
    shown: Shown | None = None
    isolation: Isolation | None = None
    why_in_process: str = ""

    @property
    def function(self) -> str:
        """With its classes and without parameters, as in TestPush::test_one."""
        return self.name.removeprefix(f"{self.file}::").partition("[")[0].partition(" (")[0]


class UnitTestPlan(Struct, frozen=True, kw_only=True):
    """Unit tests before they are listed. Until then, their package has no tests, and its scoring is a total."""

    files: tuple[TestFile, ...]
    stored: str = ""  # a handout's list of tests, as JSON
    settings: str  # those that `arrange` follows, for the problem's fingerprint
    arrange: Callable[[Sequence[UnitTest]], tuple[list[UnitTest], Group]]  # marks samples and `in_process`, and scores
