"""Builds a task's scoring: from `score_type` in task.yaml, or else from the subtasks of its plan."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Annotated, Any

from msgspec import Meta, Struct

from judge.errors import UsageError
from judge.formats.cms.plan import Plan, Subtask
from judge.formats.cms.settings import Settings
from judge.model.scoring import Case, Group, summed
from judge.yamlfile import YamlFile

_Points = Annotated[float, Meta(ge=0, le=1e9)]
_AT = ("score_type_parameters",)


class _Parameters(Struct):
    max_score: _Points
    testcases: Annotated[int, Meta(ge=1)] | str | list[str | int]  # how many, a pattern of their names, or the names


def codename(index: int) -> str:
    return f"{index:03}"


def states_scoring(settings: Settings) -> bool:
    """CMS takes the scoring from task.yaml only if all three keys are there."""
    return None not in (settings.score_type, settings.score_type_parameters, settings.n_input)


def stated_scoring(file: YamlFile, settings: Settings, plan: Plan | None, count: int, has_shares: bool) -> Group:
    """`has_shares` says whether a test can earn part of its points. If not, a product is the same as a minimum."""
    if settings.score_type == "Sum":
        each = file.convert(_Points, settings.score_type_parameters, _AT)
        return per_test(Fraction(str(each)) * count, count)
    if settings.score_type != "GroupMin" and (settings.score_type != "GroupMul" or has_shares):
        where = " with a checker or a manager" if settings.score_type == "GroupMul" else ""
        file.fail(("score_type",), f"the score_type {settings.score_type} is not supported{where}; use GroupMin or Sum")
    entries = file.convert(list[list[Any] | dict[str, Any]], settings.score_type_parameters, _AT)
    planned = [each.name for each in plan.subtasks] if plan else []
    names = planned if len(planned) == len(entries) else list(map(str, range(len(entries))))
    groups, start = [], 0
    for number, entry in enumerate(entries):
        keyed = entry if isinstance(entry, dict) else dict(zip(("max_score", "testcases"), entry, strict=False))
        parameters = file.convert(_Parameters, keyed, (*_AT, number))
        try:
            tests = _selected(parameters.testcases, start, count)
        except (re.error, ValueError) as error:
            file.fail((*_AT, number), f"subtask {number}: {error}")
        start += len(tests)
        groups.append(_subtask(names[number], Fraction(str(parameters.max_score)), tests))
    if not groups:
        file.fail(_AT, "lists no subtask; add one, as in [100, 10]")
    return summed(groups)


def planned_scoring(plan: Plan, location: str) -> Group:
    groups = []
    for subtask in plan.subtasks:
        if not (tests := _with_included(subtask, plan.subtasks)):
            raise UsageError(f"{location}: subtask {subtask.name} has no test; give it one in gen/, or remove it")
        groups.append(_subtask(subtask.name, subtask.points, tests))
    return summed(groups)


def per_test(points: Fraction, count: int) -> Group:
    return Group(rule="sum", members=tuple(Case(index, points / count) for index in range(count)), points=points)


def _subtask(name: str, points: Fraction, tests: Sequence[int]) -> Group:
    return Group(name=name, rule="min", members=tuple(Case(index, points) for index in tests), points=points)


def _selected(written: int | str | list[str | int], start: int, count: int) -> list[int]:
    if isinstance(written, int):
        if start + written > count:
            raise ValueError(f"it needs tests up to number {start + written}, and there are {count}")
        return list(range(start, start + written))
    if isinstance(written, str):
        tests = [index for index in range(count) if re.match(written, codename(index))]
    else:
        names = {str(name).zfill(3) for name in written}
        tests = [index for index in range(count) if codename(index) in names]
        if len(tests) < len(names):
            raise ValueError(f"it names a test that is not from 000 to {codename(count - 1)}")
    if not tests:
        raise ValueError(f"it has none of the tests 000 to {codename(count - 1)}")
    return tests


def _with_included(subtask: Subtask, subtasks: Sequence[Subtask]) -> list[int]:
    """In task-maker, to depend on a subtask is to have its tests too."""
    reached = {subtask.name: subtask}
    pending = [subtask]
    while pending:
        wanted = pending.pop().includes
        new = [each for each in subtasks if each.name not in reached and ("*" in wanted or each.name in wanted)]
        reached |= {each.name: each for each in new}
        pending += new
    return sorted({test for each in reached.values() for test in each.tests})
