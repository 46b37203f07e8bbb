"""Reads the list of tests and subtasks from gen/GEN, or from task-maker's gen/cases.gen."""

import operator
import re
import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple, NoReturn

from msgspec import Struct

from judge.errors import UsageError, suggestion
from judge.formats.cms.settings import MAX_TESTS
from judge.formats.folder import Folder

VALIDATED_FILE = "tm_validation_file"  # where task-maker puts the input for a validator
_MAX_SUBTASKS = 200
_COMPARISONS: dict[str, Callable[[int, int], bool]]
_COMPARISONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt, "=": operator.eq}
_INTEGER = r"[-+]?\d{1,30}"
_OPERAND = rf"({_INTEGER}|\$\w+)"


class Call(NamedTuple):
    program: str | None  # its path in the task; None for the usual generator or validator
    args: tuple[str, ...]


class PlannedTest(NamedTuple):
    place: str  # the file and the line, for errors
    copy: str | None = None  # the path of its input
    call: Call | None = None


class Subtask(Struct):
    points: Fraction
    name: str
    validator: Call | None
    tests: list[int] = []
    includes: list[str] = []  # the subtasks whose tests it has too


class Plan(Struct):
    tests: list[PlannedTest] = []
    subtasks: list[Subtask] = []


def read_plan(folder: Folder) -> Plan | None:
    """task-maker writes GEN from cases.gen, so the second is read if there are both."""
    if not (path := folder.find("cases.gen", "gen", within=folder.path / "gen")):
        return None
    return (_CasesGen if path.suffix else _Gen)(folder, path).read()


class _Reader(ABC):
    def __init__(self, folder: Folder, path: Path) -> None:
        self._folder, self._path = folder, path
        self._plan = Plan()
        self._place = folder.display_path(path)

    def read(self) -> Plan:
        shown = self._place
        for number, line in enumerate(self._folder.text(self._path).splitlines(), 1):
            self._place = f"{shown}, line {number}"
            self._line(line.strip())
        self._place, names = shown, [each.name for each in self._plan.subtasks]
        if not self._plan.tests:
            self._fail("lists no test; add a line for each")
        for number, subtask in enumerate(self._plan.subtasks):
            if subtask.name in names[:number]:
                self._fail(f"two subtasks are called {subtask.name}; rename one")
            for name in set(subtask.includes).difference(names, "*"):
                self._fail(f"subtask {subtask.name} depends on '{name}', which is none; {suggestion(name, names)}")
        return self._plan

    @abstractmethod
    def _line(self, line: str) -> None:
        """Adds what one line says to the plan."""

    def _fail(self, message: str) -> NoReturn:
        raise UsageError(f"{self._place}: {message}")

    def _add_test(self, copy: str | None = None, call: Call | None = None) -> None:
        if len(self._plan.tests) == MAX_TESTS:
            self._fail(f"there are more than {MAX_TESTS:,} tests, the limit")
        if self._plan.subtasks:
            self._plan.subtasks[-1].tests.append(len(self._plan.tests))
        self._plan.tests.append(PlannedTest(self._place, copy, call))

    def _add_subtask(self, points: str, name: str, validator: Call | None) -> None:
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9})?", points):
            self._fail(f"a subtask's points must be a number such as 25, not {points[:40]!r}")
        if self._plan.tests and not self._plan.subtasks:
            self._fail("there are tests before the first subtask; start one above them")
        if len(self._plan.subtasks) == _MAX_SUBTASKS:
            self._fail(f"there are more than {_MAX_SUBTASKS} subtasks, the limit")
        self._plan.subtasks.append(Subtask(Fraction(points), name or str(len(self._plan.subtasks)), validator))

    def _subtask(self) -> Subtask:
        return self._plan.subtasks[-1] if self._plan.subtasks else self._fail("this must follow the start of a subtask")


class _Gen(_Reader):
    """Each line holds the generator's arguments, or a command in a comment. CMS allows a space after the #."""

    def _line(self, line: str) -> None:
        words, _, comment = (part.strip() for part in line.partition("#"))
        command, colon, rest = comment.partition(":")
        rest = rest.partition("#")[0].strip()
        if not colon or command not in ("ST", "STNAME", "STDEP", "COPY"):
            if words:
                self._add_test(call=Call(None, tuple(words.split())))
        elif words:
            self._fail(f"has both a test and #{command}:; put them on two lines")
        elif command == "COPY":
            self._add_test(copy=rest)
        elif command == "ST":  # a validator counts them from 1
            self._add_subtask(rest, "", Call(None, (VALIDATED_FILE, str(len(self._plan.subtasks) + 1))))
        elif command == "STNAME":
            self._subtask().name = rest or self._fail("#STNAME: needs a name")
        else:
            self._subtask().includes += rest.split()


class _CasesGen(_Reader):
    def __init__(self, folder: Folder, path: Path) -> None:
        super().__init__(folder, path)
        self._declared: dict[str, dict[str, Call]] = {"GEN": {}, "VAL": {}}  # each with the names of its arguments
        self._generator = ""
        self._constraints: list[tuple[int, list[str]]] = []  # each with the number of its subtask from 1, or 0 for all

    def _line(self, line: str) -> None:
        line = line.partition("#")[0].strip()
        if not line.startswith(":"):
            if line:
                self._generate(self._generator, line)
            return
        command, rest = _first_word(line[1:])
        first, others = _first_word(rest)
        if command in self._declared and others:
            self._declare(command, first, *_first_word(others))
        elif command == "GEN":
            self._named("GEN", first)
            self._generator = first
        elif command == "VAL":
            self._subtask().validator = self._validator(first)
        elif command == "SUBTASK":
            self._add_subtask(first, "".join(others.split()), None)
            self._generator = self._default("GEN")
            self._subtask().validator = self._validator(name) if (name := self._default("VAL")) else None
        elif command == "STDEP":
            self._subtask().includes += rest.split()
        elif command == "COPY":
            self._subtask()
            self._add_test(copy=rest)
        elif command == "RUN":
            self._generate(first, others)
        elif command == "CONSTRAINT":
            if not re.fullmatch(rf"{_OPERAND}(\s*(<=?|>=?|=)\s*{_OPERAND})+", rest):
                self._fail("write a constraint as in `: CONSTRAINT 1 <= $N <= 100`")
            self._constraints.append((len(self._plan.subtasks), re.split(r"\s*(<=?|>=?|=)\s*", rest)))
        else:
            known = ("GEN", "VAL", "SUBTASK", "STDEP", "COPY", "RUN", "CONSTRAINT")
            self._fail(f"unknown command '{command[:40]}'; {suggestion(command, known)}")

    def _declare(self, kind: str, name: str, path: str, variables: str) -> None:
        if name in self._declared[kind]:
            self._fail(f"{kind} {name} is declared twice; rename one")
        self._declared[kind][name] = Call(path, tuple(each.removeprefix("$") for each in variables.split()))

    def _default(self, kind: str) -> str:
        return "default" if "default" in self._declared[kind] else next(iter(self._declared[kind]), "")

    def _named(self, kind: str, name: str) -> Call:
        if name not in self._declared[kind]:
            self._fail(f"declare it first, as in `: {kind} {name or 'default'} gen/program.py`")
        return self._declared[kind][name]

    def _variables(self) -> dict[str, str]:
        return {"INPUT": VALIDATED_FILE, "ST_NAME": self._subtask().name, "ST_NUM": str(len(self._plan.subtasks) - 1)}

    def _validator(self, name: str) -> Call:
        program, wanted = self._named("VAL", name)
        values = self._variables()
        for unknown in set(wanted).difference(values):
            self._fail(f"the validator {name} has the unknown argument ${unknown}; {suggestion(unknown, values)}")
        return Call(program, tuple(values[each] for each in wanted or ("INPUT", "ST_NUM")))

    def _generate(self, name: str, line: str) -> None:
        values = self._variables()
        program, variables = self._named("GEN", name)
        try:
            args = tuple(shlex.split(line))
        except ValueError:
            self._fail("has an unclosed quote")
        values |= dict(zip(variables, args, strict=False))
        for subtask, parts in self._constraints:
            if subtask in (0, len(self._plan.subtasks)) and not _holds(parts, values):
                self._fail(f"this test breaks the constraint {' '.join(parts)}; change one of them")
        self._add_test(call=Call(program, args))


def _first_word(line: str) -> tuple[str, str]:
    first, rest, *_ = (*line.split(maxsplit=1), "", "")
    return first, rest


def _holds(parts: list[str], values: dict[str, str]) -> bool:
    """`parts` are operands, with comparisons between them. One that is not a known integer ends the check."""
    operands = [values.get(each[1:], "") if each.startswith("$") else each for each in parts[::2]]
    for left, comparison, right in zip(operands, parts[1::2], operands[1:], strict=False):
        if not (re.fullmatch(_INTEGER, left) and re.fullmatch(_INTEGER, right)):
            break
        if not _COMPARISONS[comparison](int(left), int(right)):
            return False
    return True
