"""Reads a Luogu data folder, whose config.yml is keyed by the tests' files."""

import os
from collections import Counter
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from judge.formats.flat import bare
from judge.formats.flat.limits import problem_limits
from judge.formats.folder import Folder
from judge.formats.foreign import POINTS
from judge.model.package import Package
from judge.model.problem import Setup
from judge.model.scoring import Case, Group, Rule, combined, summed
from judge.yamlfile import Mebibytes, Quantity, Seconds, YamlFile

_NOTE = "a Luogu folder does not say how subtasks are scored: subtask 0 is summed, and each other takes its minimum"


class _Milliseconds(Quantity):
    units = ((",ms", 0.001), ("s", 1))
    maximum = Seconds.maximum
    remedy = "a time above 0 and up to an hour; write milliseconds, as in 1000"


class _Kibibytes(Quantity):
    units = ((",k,kb,kib", 1), ("m,mb,mib", 1024))
    maximum = Mebibytes.maximum * 1024
    remedy = "a size above 0 and up to 256 GiB; write KiB, as in 262144"


class _Entry(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    time_limit: _Milliseconds | None = None
    memory_limit: _Kibibytes | None = None
    score: Annotated[float, Meta(ge=0, le=1e9)] | None = None
    subtask_id: Annotated[int, Meta(ge=0)] = 0
    is_pretest: bool = False


def is_luogu(config: YamlFile) -> bool:
    entries = config.data.items() if isinstance(config.data, dict) else ()
    keys = set(_Entry.__struct_encode_fields__)
    return any(isinstance(entry, dict) and ("." in str(name) or keys & entry.keys()) for name, entry in entries)


def read(folder: Folder, top: Path, config: YamlFile) -> Package:
    package = bare.read(folder, top, "lines")
    entries = _entries(package, top, config)
    setups = [
        Setup(time_s=each.time_limit and float(each.time_limit), memory=round((each.memory_limit or 0) * 1024) or None)
        for each in entries
    ]
    recipes = [replace(test, setup=setup) for test, setup in zip(package.tests, setups, strict=True)]
    limits, tests = problem_limits(recipes)
    return replace(package, limits=limits, tests=tests, scoring=_scoring(entries), notes=(*package.notes, _NOTE))


def _entries(package: Package, top: Path, config: YamlFile) -> list[_Entry]:
    """Each test's entry in config.yml, in test order."""
    indices = {
        os.path.relpath(path, top).lower(): index
        for index, test in enumerate(package.tests)
        for path in filter(None, (test.input, test.answer))
    }
    entries: dict[int, _Entry] = {}
    for key, written in config.data.items():
        index, entry = indices.get(str(key).lower()), config.convert(_Entry, written or {}, (str(key),))
        if index is None:
            config.fail((str(key),), f"'{key}' is not the input or the answer of any test")
        if entries.setdefault(index, entry) != entry:
            config.fail((str(key),), f"test {package.tests[index].name} already has other settings; keep one")
    return [entries.get(index, _Entry()) for index in range(len(package.tests))]


def _points(entries: list[_Entry]) -> list[Fraction]:
    """Each test's points. One without a score takes its subtask's, or else a share of what is left of 100."""
    # A unit is what earns points: each test of subtask 0, or any other subtask as a whole.
    units = [(entry.subtask_id, 0 if entry.subtask_id else index) for index, entry in enumerate(entries)]
    scores = [None if entry.score is None else Fraction(str(entry.score)) for entry in entries]
    worth: dict[tuple[int, int], Fraction] = {}
    for unit, score in zip(units, scores, strict=True):
        if score is not None:
            worth[unit] = min(score, worth.get(unit, score))
    left = max(POINTS - sum(worth.values(), Fraction()), Fraction())
    unscored = Counter(unit for unit in units if unit not in worth)
    worth |= {unit: left * count / unscored.total() for unit, count in unscored.items()}
    return [worth[unit] if score is None else score for unit, score in zip(units, scores, strict=True)]


def _scoring(entries: list[_Entry]) -> Group:
    subtasks: dict[int, list[Case]] = {}
    for index, (entry, points) in enumerate(zip(entries, _points(entries), strict=True)):
        subtasks.setdefault(entry.subtask_id, []).append(Case(index, points))
    return summed([_subtask(number, cases) for number, cases in sorted(subtasks.items())])


def _subtask(number: int, cases: list[Case]) -> Group:
    rule: Rule = "min" if number else "sum"
    points = combined(rule, [case.points for case in cases])
    return Group(name=str(number), rule=rule, members=tuple(cases), points=points)
