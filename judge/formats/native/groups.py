"""Builds a native problem's scoring from `scoring`, `points` and `groups` in problem.yaml."""

import re
from collections.abc import Sequence
from fractions import Fraction

from judge.errors import suggestion
from judge.formats.native.settings import GroupSettings, Settings
from judge.model.package import Scalar, Subtask, TestRecipe
from judge.model.scoring import Case, Group, all_or_nothing, summed
from judge.yamlfile import YamlFile


def read_scoring(file: YamlFile, settings: Settings, tests: Sequence[TestRecipe]) -> Group:
    if settings.groups:
        return _subtasks(file, settings.groups, tests)
    points = Fraction(str(settings.points))
    if settings.scoring == "all" or all(test.sample for test in tests):
        return all_or_nothing(len(tests), points)
    return Group(rule="sum", members=_split_equally(points, range(len(tests)), tests), points=points)


def _split_equally(points: Fraction, indices: Sequence[int], tests: Sequence[TestRecipe]) -> tuple[Case, ...]:
    scored_count = sum(not tests[index].sample for index in indices)
    return tuple(Case(index, Fraction() if tests[index].sample else points / scored_count) for index in indices)


def _subtasks(file: YamlFile, written: Sequence[GroupSettings], tests: Sequence[TestRecipe]) -> Group:
    for key in ("scoring", "points"):
        if key in file.data:
            file.fail((key,), f"each group has its own {key}; remove this line")
    groups: dict[str, Group] = {}
    for position, each in enumerate(written):
        name, at = str(each.name), ("groups", position)
        if name in groups or not name:
            file.fail((*at, "name"), f"'{name}' must be a new name")
        requires = tuple(map(str, each.requires))
        for required in set(requires) - groups.keys():
            hint = suggestion(required, groups) if groups else "the first group can require none"
            file.fail((*at, "requires"), f"'{required}' is not an earlier group; {hint}")
        subtask = read_subtask(file, each, position, tests)
        indices = {index for index, test in enumerate(tests) if subtask.holds(test.name)}
        points = Fraction(str(each.points))
        if each.scoring == "sum" and points and all(tests[index].sample for index in indices):
            file.fail((*at, "tests"), "samples carry no points; add other tests")
        cases = _split_equally(points, sorted(indices), tests)
        if each.scoring == "min":
            cases = tuple(Case(index, points) for index in sorted(indices))
        groups[name] = Group(name=name, rule=each.scoring, members=cases, points=points, requires=requires)
    ungrouped = sorted(set(range(len(tests))).difference(*(group.tests() for group in groups.values())))
    for index in ungrouped:
        if not tests[index].sample:
            file.fail(("groups",), f"test {tests[index].name} is in no group; add it to one")
    samples = Group(rule="all", members=tuple(Case(index, Fraction()) for index in ungrouped), points=Fraction())
    return summed([samples, *groups.values()])


def read_subtask(file: YamlFile, group: GroupSettings, position: int, tests: Sequence[TestRecipe]) -> Subtask:
    """A pattern that matches nothing as it is written is tried under secret/."""

    def matches_a_test(pattern: str) -> bool:
        return any(map(Subtask("", (pattern,), {}).holds, (test.name for test in tests)))

    patterns = []
    for written in group.tests or [group.name]:
        pattern = str(written).removesuffix(".in").rstrip("/")
        if not (found := next(filter(matches_a_test, (pattern, f"secret/{pattern}")), None)):
            remedy = "list folders, names or patterns under `tests`"
            file.fail(("groups", position, "tests"), f"no test matches '{written}'; {remedy}")
        patterns.append(found)
    return Subtask(str(group.name), tuple(patterns), {key: _bound(each) for key, each in group.validator_args.items()})


def _bound(written: Scalar) -> Scalar:
    """YAML reads 2e5 as text, which a C++ validator would read as 2."""
    if isinstance(written, str) and re.fullmatch(r"-?\d{1,20}(\.\d{1,20})?[eE][-+]?\d\d?", written):
        return int(value) if (value := Fraction(written)).denominator == 1 else float(value)
    return written
