"""Problems that a program makes from strings, with no folder."""

import functools
import json
import keyword
import math
import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from checkers.standard import DEFAULT_TOLERANCE
from judge import text
from judge.cache import blobs
from judge.cache.cache import Cache
from judge.embedding import assertions
from judge.errors import UsageError
from judge.formats.native.settings import Comparison
from judge.model.problem import MAX_PROCESSES, MIB, Checker, Files, Limits, Problem, Rules, Setup, Source, Test
from judge.model.scoring import all_or_nothing
from judge.model.unit_tests import UnitTests

_POINTS = Fraction(100)
_MAX_SECONDS, _MAX_MIB = 86_400, 1 << 20


class CheckerChoice(Struct, frozen=True, forbid_unknown_fields=True):
    """problem.yaml's keys under `checker`, and in place of a file, the checker's `source`."""

    name: Comparison | None = None
    tolerance: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    ignore_case: bool = False
    source: str | None = None
    language: str = "python"
    protocol: Literal["python", "testlib", "kattis", "cms", "open-r1"] | None = None


class MadeProblem(Struct, frozen=True, kw_only=True):
    """What `make_problem` gives. It holds its tests in memory."""

    tests: tuple[tuple[bytes, bytes | None], ...]
    limits: Limits
    checker: Checker
    rules: Rules = Rules()
    setup: Setup = Setup()  # of every test

    def __repr__(self) -> str:
        return f"<a problem with {text.count(len(self.tests), 'test')}>"

    def snapshot(self, cache: Cache) -> Problem:
        """Copies the tests to the cache. They are named 1, 2 and so on."""

        def test(number: int, given: bytes, answer: bytes | None) -> Test:
            stored = None if answer is None else blobs.store(cache, answer)
            return Test(str(number), blobs.store(cache, given), stored, setup=self.setup)

        return Problem(
            name="problem",
            limits=self.limits,
            checker=self.checker,
            tests=tuple(test(number, *each) for number, each in enumerate(self.tests, 1)),
            scoring=all_or_nothing(len(self.tests), _POINTS),
            rules=self.rules,
        )


def make_problem(
    tests: Iterable[tuple[Any, Any]] | str,
    checker: str | Mapping[str, Any] | None = None,
    time_limit: float = 2,
    memory_limit: float = 256,
    *,
    function: str | None = None,
    processes: int = 1,
) -> MadeProblem:
    """A problem that is worth 100 points if every test passes. The limits are in seconds and MiB.

    A test is an input and an answer, as text or bytes. With `function`, it is the arguments and the return value.
    In place of the tests, a text is a script of assertions.
    """
    chosen, limits = _checker(_choice(checker), function is not None), limits_of(time_limit, memory_limit, processes)
    if function is not None and (not function.isidentifier() or keyword.iskeyword(function)):
        raise UsageError(f"function: {function[:60]!r} is not the name of a Python function")
    if isinstance(tests, str):
        if checker is not None:
            raise UsageError("checker: a script of assertions decides for itself; leave the checker out")
        return _of_assertions(tests, function, limits)
    if not (pairs := list(tests)):
        raise UsageError("the problem has no tests; give at least one")
    made = []
    for number, pair in enumerate(pairs, 1):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise UsageError(f"test {number}: must be a pair, such as an input and its answer")
        made.append(_streams(number, *pair, chosen) if function is None else _call(number, *pair))
    if function is None:
        return MadeProblem(tests=tuple(made), limits=limits, checker=chosen)
    included: dict[str, Files] = dict.fromkeys(("python", "pypy"), (("main.py", _caller()),))
    rules = Rules(included=included, languages=tuple(included))
    return MadeProblem(tests=tuple(made), limits=limits, checker=chosen, rules=rules, setup=Setup(args=(function,)))


def _of_assertions(script: str, function: str | None, limits: Limits) -> MadeProblem:
    return MadeProblem(
        tests=((assertions.as_unit_test(as_bytes(script, "tests"), function), None),),
        limits=limits,
        checker=Checker("none"),
        rules=Rules(unit_tests=UnitTests(), languages=("python",), file_names=(assertions.TESTED_FILE,)),
        setup=Setup(unit_test=assertions.TEST_ID),
    )


def limits_of(time_limit: float, memory_limit: float, processes: int, output_limit: float = 8) -> Limits:
    for name, value, most in (
        ("time_limit", time_limit, _MAX_SECONDS),
        ("memory_limit", memory_limit, _MAX_MIB),
        ("output_limit", output_limit, _MAX_MIB),
    ):
        if not (isinstance(value, int | float) and 0 < value <= most):
            raise UsageError(f"{name} must be a number above 0 and at most {most:,}, not {value!r}")
    if not (isinstance(processes, int) and 1 <= processes <= MAX_PROCESSES):
        raise UsageError(f"processes must be a whole number from 1 to {MAX_PROCESSES}, not {processes!r}")
    return Limits(
        time_s=float(time_limit),
        memory=math.ceil(memory_limit * MIB),
        output=math.ceil(output_limit * MIB),
        processes=processes if processes > 1 else None,
    )


def as_bytes(value: object, subject: str) -> bytes:
    if isinstance(value, bytes | bytearray):
        return bytes(value)
    if not isinstance(value, str):
        raise UsageError(f"{subject}: must be text or bytes, not {type(value).__name__}")
    try:
        return value.encode(errors="surrogateescape")
    except UnicodeEncodeError as error:
        raise UsageError(f"{subject}: character {error.start + 1} is not valid Unicode; pass bytes") from None


def _streams(number: int, given: object, answer: object, checker: Checker) -> tuple[bytes, bytes | None]:
    """As a test's files are read: without a byte order mark or Windows line ends."""
    data = text.normalize(as_bytes(given, f"the input of test {number}"))
    if answer is None:
        if not checker.source:
            raise UsageError(f"test {number}: has no answer; give one, or a checker that needs none")
        return data, None
    expected = text.normalize(as_bytes(answer, f"the answer of test {number}"))
    return data, text.without_empty_lines(expected) if checker.dialect == "open-r1" else expected


def _call(number: int, arguments: object, value: object) -> tuple[bytes, bytes]:
    if not isinstance(arguments, list | tuple):
        raise UsageError(f"test {number}: its arguments must be a list, even if there is only one")
    try:
        return json.dumps(arguments).encode(), json.dumps(value).encode()
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"test {number}: must hold only JSON values ({error})") from None


def _choice(checker: str | Mapping[str, Any] | None) -> CheckerChoice:
    if isinstance(checker, str):  # no program is a single word
        checker = {"name": checker} if re.fullmatch(r"[\w-]*", checker) else {"source": checker}
    try:
        return msgspec.convert({} if checker is None else checker, CheckerChoice)
    except msgspec.ValidationError as error:
        raise UsageError(f"checker: {error}; give a checker's source, or a comparison such as 'tokens'") from None


def _checker(choice: CheckerChoice, is_function: bool) -> Checker:
    if choice.source is not None:
        return _program(choice, choice.source)
    if choice.protocol:
        raise UsageError("checker: `protocol` is for a checker of your own; give its `source`")
    options: dict[str, Any] = {} if choice.tolerance is None else {"tolerance": choice.tolerance}
    if is_function:
        if choice.name not in (None, "floats") or choice.ignore_case:
            raise UsageError("checker: a function's value is compared as JSON; give only a `tolerance`, or a `source`")
        return Checker("json", options={"tolerance": DEFAULT_TOLERANCE} | options if choice.name else options)
    if options and choice.name not in ("floats", "numbers"):
        raise UsageError("checker: a `tolerance` needs the name 'floats' or 'numbers'")
    if choice.ignore_case and choice.name == "numbers":
        raise UsageError("checker: 'numbers' compares no words, so it takes no `ignore_case`")
    return Checker(choice.name or "tokens", options=options | ({"ignore_case": True} if choice.ignore_case else {}))


def _program(choice: CheckerChoice, code: str) -> Checker:
    """Its file is named once the languages are known."""
    if choice.name or choice.tolerance is not None or choice.ignore_case:
        raise UsageError("checker: give a `source` or a standard comparison, not both")
    protocol = choice.protocol or ("python" if choice.language == "python" else "testlib")
    if protocol == "python" and choice.language != "python":
        raise UsageError("checker: only a checker in Python can have the protocol 'python'")
    source = Source("the checker", (("checker", as_bytes(code, "the checker")),), choice.language)
    return Checker("cms", source, dialect="open-r1") if protocol == "open-r1" else Checker(protocol, source)


@functools.cache
def _caller() -> bytes:
    return Path(__file__).with_name("call_function.py").read_bytes()
