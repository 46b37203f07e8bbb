"""A problem that is ready to judge."""

from fractions import Fraction
from typing import Any, Literal

from msgspec import Struct

MIB = 1 << 20


class Limits(Struct, frozen=True, kw_only=True):
    """What one test may use. Sizes are in bytes."""

    time_s: float = 2.0
    memory: int = 256 * MIB
    output: int = 8 * MIB
    scratch: int = 256 * MIB
    time_factors: dict[str, float] = {}  # by language
    overrun: float = 1.0  # above 1, a program that is too slow runs on for that many limits, to see by how much

    def time_for(self, language: str) -> float:
        return self.time_s * self.time_factors.get(language, 1)


class Source(Struct, frozen=True):
    """A program's files, by relative path."""

    name: str
    files: tuple[tuple[str, bytes], ...]
    language: str | None = None  # None: tell by the extensions
    entry: str | None = None  # None: tell by the language's conventions
    path: str | None = None  # how a command line names it


class Blob(Struct, frozen=True):
    """A file of test data, and its SHA-256."""

    path: str
    digest: str
    size: int


class Test(Struct, frozen=True):
    name: str
    input: Blob
    answer: Blob | None
    sample: bool = False


class Case(Struct, frozen=True):
    """A test's place in the scoring."""

    test: int  # an index into the problem's tests
    points: Fraction


class Group(Struct, frozen=True, kw_only=True):
    """`all` pays `points` only if every member is accepted; `sum` adds up what the members earn."""

    rule: Literal["all", "sum"]
    members: "tuple[Case | Group, ...]"
    points: Fraction


class Checker(Struct, frozen=True):
    """A standard comparison by `name`, or the problem's own `source`, which speaks the protocol of that name."""

    name: str
    source: Source | None = None
    options: dict[str, Any] = {}


class Problem(Struct, frozen=True, kw_only=True):
    name: str
    limits: Limits
    checker: Checker
    tests: tuple[Test, ...]
    scoring: Group


def all_or_nothing(test_count: int, points: Fraction) -> Group:
    return Group(rule="all", members=tuple(Case(index, Fraction()) for index in range(test_count)), points=points)
