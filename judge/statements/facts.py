"""What is stated beside a statement: the limits and the subtasks."""

import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple
from xml.etree.ElementTree import Element

from judge.model.package import Package
from judge.model.scoring import Group
from judge.text import decimal, size

_MAX_NAMES = 4
_ROWS_BEFORE_DOTS = 3  # an author may not write out a long run of equal subtasks
_SCORING = {
    "all": "all or nothing",
    "min": "the lowest score of its tests",
    "max": "the highest score of its tests",
    "sum": "points for each test",
    "avg": "points for each test",
}


class Subtask(NamedTuple):
    name: str
    points: str
    scoring: str
    requires: str


def limits(package: Package) -> dict[str, str]:
    rules = package.rules
    seconds = {test.setup.time_s or package.limits.time_s for test in package.tests} or {package.limits.time_s}
    memory = {test.setup.memory or package.limits.memory for test in package.tests} or {package.limits.memory}
    factors = "".join(f" (x{factor:g} for {language})" for language, factor in package.limits.time_factors.items())
    time = " to ".join(f"{each:g} s" for each in sorted({min(seconds), max(seconds)}))
    if rules.output_only:
        return {"Type": "output only", "Submit": output_names(package)}
    stated = {
        "Time limit": "derived from the jury's solutions" if package.timing else time + factors,
        "Memory limit": " to ".join(map(size, sorted({min(memory), max(memory)}))),
        "Processes": f"{package.limits.processes} at once" if package.limits.processes else None,
        "Input file": rules.input_file,
        "Output file": rules.output_file,
        "Type": ", ".join((["interactive"] if rules.interactor else []) + (["multi-pass"] if rules.passes > 1 else [])),
    }
    return {label: value for label, value in stated.items() if value}


def output_names(package: Package) -> str:
    """The files that an output-only problem asks for."""
    names = [test.setup.output_names[0] for test in package.tests if not test.sample]
    return ", ".join(names if len(names) <= _MAX_NAMES else [*names[:2], "...", names[-1]])


def subtask_groups(package: Package) -> list[Group]:
    samples = {index for index, test in enumerate(package.tests) if test.sample}
    return [group for group in _outermost_named(package.scoring) if group.points or not group.tests() <= samples]


def subtasks(package: Package) -> list[Subtask]:
    groups = subtask_groups(package)
    names = {group.name: group.name.removeprefix("secret/") for group in groups}
    return [
        Subtask(
            names[group.name],
            decimal(round(group.points, 2)),
            "by the problem's own rule" if group.custom else _SCORING[group.rule],
            ", ".join(names[name] for name in group.requires if name in names),
        )
        for group in groups
    ]


def lists_subtasks(statement: Element, package: Package) -> bool:
    """Whether a table or a list of the author's own has a row with the points of each subtask, in any language."""
    runs = groupby(subtask.points for subtask in subtasks(package) if subtask.points != "0")
    points = [each for _, run in runs for each in islice(run, _ROWS_BEFORE_DOTS)]
    for listing in (each for each in statement.iter() if each.tag in ("table", "ul", "ol")):
        rows = (" ".join(row.itertext()) for row in listing.iter("tr" if listing.tag == "table" else "li"))
        numbers = (re.findall(r"\d+(?:\.\d+)?", row) for row in rows)
        if points and all(any(each in row for row in numbers) for each in points):  # in order, since `numbers` runs on
            return True
    return False


def _outermost_named(group: Group) -> Iterator[Group]:
    if group.name not in ("", "secret"):  # Kattis's `secret` holds the subtasks
        if group.counts:
            yield group
        return
    for member in group.members:
        if isinstance(member, Group):
            yield from _outermost_named(member)
