"""A problem as it was read: what is there, and recipes for what must be made."""

import re
from fnmatch import fnmatchcase
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from judge.model.problem import Checker, Limits, Rules, Setup, Source
from judge.model.results import Verdict
from judge.model.scoring import Group
from judge.model.unit_tests import UnitTestPlan

Scalar = str | int | float | bool
TimingRun = tuple[Source, frozenset[str] | None]  # with its tests, or None for every test


class Generator(Struct, frozen=True):
    """A Python `generate` function, or a program that prints an input."""

    source: Source
    protocol: Literal["python", "program"]


class Generation(Struct, frozen=True):
    generator: Generator
    seed: int
    size: int
    args: dict[str, Any] = {}
    argv: tuple[str, ...] | None = None  # a program's whole command line, which may have {seed} and {size}
    produces: str | None = None  # the file in which it leaves the input, if it does not print it
    lowered: bool = False  # each number in `argv` that is above `size` is lowered to it


class Validator(Struct, frozen=True):
    """A Python `validate` function, or a program that reads an input and exits with one of `valid_exits`."""

    source: Source
    protocol: Literal["python", "program"]
    valid_exits: tuple[int, ...] = (0, 42)
    limits: Limits | None = None  # for a program, in place of the usual ones
    input_file: str | None = None  # where a program finds the input too, in its working folder
    only_where_named: bool = False  # it is only for the tests that have `validator_args` for it


class TestRecipe(Struct, frozen=True, kw_only=True):
    name: str
    input: str | None  # a path, or None to generate it
    answer: str | None  # a path, or None to ask the reference solver
    sample: bool = False
    generation: Generation | None = None
    sha256: str | None = None  # the digest that a generated input must have
    setup: Setup = Setup()
    validator_args: dict[str, tuple[str, ...]] = {}  # by the name of the validator's source
    validator_env: dict[str, str] = {}


class ToolTest(Struct, frozen=True, kw_only=True):
    """The setter's own test of the validators, or if it has an `output`, of the checker."""

    name: str
    input: str
    is_valid: bool = True  # the validators must all accept the input; if not, one must reject it
    validator_args: dict[str, tuple[str, ...]] = {}
    keeps_line_ends: bool = False  # a carriage return may be what makes it invalid
    output: str | None = None
    answer: str | None = None
    verdicts: frozenset[Verdict] = frozenset()  # the checker gives the output one of these
    setup: Setup = Setup()


class Subtask(Struct, frozen=True):
    """A group of a native problem: which tests it holds, and the bounds that they must keep."""

    name: str
    patterns: tuple[str, ...]  # of tests or folders
    validator_args: dict[str, Scalar]

    def holds(self, test: str) -> bool:
        return any(fnmatchcase(test, pattern) or fnmatchcase(test, f"{pattern}/*") for pattern in self.patterns)


class Expectation(Struct, frozen=True, kw_only=True):
    """Every part that is given must hold."""

    verdicts: frozenset[Verdict] | None = None  # the submission's is one of these
    or_partial_score: bool = False  # any other verdict will do too, with a score between none and full
    tests: frozenset[str] | None = None  # the tests that the next three apply to; None for every test
    permitted: frozenset[Verdict] | None = None  # each test's verdict is one of these
    required: frozenset[Verdict] | None = None  # some test's verdict is one of these
    message: str | None = None  # some test's message holds this
    score: tuple[Fraction, Fraction] | None = None  # from, to
    group: str | None = None  # whose score or tests; None for the submission's score


class Example(Struct, frozen=True):
    """A submission that comes with the problem, and what its authors expect of it."""

    source: Source
    expectations: tuple[Expectation, ...]

    @property
    def accepted(self) -> bool:
        whole = (each.verdicts or each.permitted for each in self.expectations if each.tests is None)
        return any(verdicts and Verdict.AC in verdicts and verdicts <= {Verdict.AC, Verdict.PA} for verdicts in whole)

    @property
    def too_slow(self) -> bool:
        wanted = (each.verdicts or each.required or frozenset() for each in self.expectations)
        return any(verdicts - {Verdict.OLE} == {Verdict.TLE} for verdicts in wanted)


class Timing(Struct, frozen=True):
    """Derives the time limit: `factor` times the slowest of some runs, rounded up to a multiple of `resolution`."""

    factor: float
    resolution: float
    runs: tuple[TimingRun, ...]
    least: float = 0


def parse_language_code(written: str) -> str:
    """Raises ValueError unless it is the code of a statement's language."""
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})?", written):
        raise ValueError(f"{written[:40]!r} is not a language's code; write it as in en, sv or pt-BR")
    return written.lower().replace("_", "-")


def expecting(*verdicts: str) -> tuple[Expectation, ...]:
    return (Expectation(verdicts=frozenset(map(Verdict, verdicts))),)


class Package(Struct, frozen=True, kw_only=True, weakref=True):
    name: str
    title: str
    native: bool = False  # in the judge's own format
    location: str  # how a command line names it
    path: str = ""  # the real path of its folder or zip
    folders: tuple[str, ...]  # the real paths of everything that submissions must not see
    statement: str = ""  # in the default language
    statement_language: str = ""  # the code of the one to show, if another is wanted
    limits: Limits
    timing: Timing | None = None  # replaces the time in `limits`, which is then only a fallback
    rules: Rules = Rules()
    checker: Checker
    tests: tuple[TestRecipe, ...]
    scoring: Group
    known_points: Fraction | None = None  # the most that it is worth, where only the checker could tell
    unlisted: UnitTestPlan | None = None
    solution: Source | None = None
    generator: Generator | None = None
    validators: tuple[Validator, ...] = ()
    subtasks: tuple[Subtask, ...] = ()
    examples: tuple[Example, ...] = ()
    tool_tests: tuple[ToolTest, ...] = ()
    answers_are_outputs: bool = True  # if not, an answer file may hold anything that helps the checker
    notes: tuple[str, ...] = ()  # what the reader assumed or passed over, for the user to know
    waivers: tuple[str, ...] = ()  # suspicions of `judge audit` that the setter has dismissed
    testdata: str | None = None  # the folder to which tests may be added; None if it must stay as it is

    @property
    def max_score(self) -> Fraction:
        return self.scoring.points if self.known_points is None else self.known_points

    def output_names(self) -> set[str]:
        """In lower case, what the files submitted to an output-only problem may be called."""
        return {name.lower() for test in self.tests for name in test.setup.output_names}

    @property
    def all_examples(self) -> tuple[Example, ...]:
        """With the reference solver first."""
        if self.rules.output_only:  # its solver only makes the answers
            return self.examples
        if not self.solution or any(example.source.path == self.solution.path for example in self.examples):
            return self.examples
        return Example(self.solution, expecting(Verdict.AC)), *self.examples


class Sample(NamedTuple):
    """A sample test as text, for showing."""

    name: str
    input: str
    answer: str | None
