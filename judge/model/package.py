"""A problem as it was read: what is there, and recipes for what must be made."""

from typing import Any, Literal

from msgspec import Struct

from judge.model.problem import Checker, Group, Limits, Source
from judge.model.results import Verdict


class Generator(Struct, frozen=True):
    """A Python `generate` function, or a program that prints an input."""

    source: Source
    protocol: Literal["python", "program"]


class Generation(Struct, frozen=True):
    generator: Generator
    seed: int
    size: int
    args: dict[str, Any] = {}


class Validator(Struct, frozen=True):
    """A Python `validate` function, or a program that reads an input and exits with one of `valid_exits`."""

    source: Source
    protocol: Literal["python", "program"]
    valid_exits: tuple[int, ...] = (0, 42)


class TestRecipe(Struct, frozen=True, kw_only=True):
    name: str
    input: str | None  # a path, or None to generate it
    answer: str | None  # a path, or None to ask the reference solver
    sample: bool = False
    generation: Generation | None = None
    sha256: str | None = None  # what a generated input must come to


class Example(Struct, frozen=True):
    """A submission that comes with the problem, and the verdicts that its authors expect."""

    source: Source
    verdicts: frozenset[Verdict]

    @property
    def too_slow(self) -> bool:
        return self.verdicts == {Verdict.TLE}


class Package(Struct, frozen=True, kw_only=True):
    name: str
    title: str
    location: str  # how a command line names it
    folders: tuple[str, ...]  # the real paths of everything that submissions must not see
    statement: str = ""
    limits: Limits
    checker: Checker
    tests: tuple[TestRecipe, ...]
    scoring: Group
    solution: Source | None = None
    generator: Generator | None = None
    validators: tuple[Validator, ...] = ()
    examples: tuple[Example, ...] = ()
    waivers: tuple[str, ...] = ()  # suspicions of `judge audit` that the setter has dismissed
    testdata: str | None = None  # the folder to which tests may be added; None if it must stay as it is
