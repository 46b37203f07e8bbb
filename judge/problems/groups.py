"""Builds a native problem's scoring from `scoring`, `points` and `groups` in problem.yaml."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from fractions import Fraction

from judge.errors import suggestion
from judge.model.package import TestRecipe
from judge.model.scoring import Case, Group, all_or_nothing, summed
from judge.problems.settings import GroupSettings, Settings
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
        indices: set[int] = set()
        for pattern in each.tests or [name]:
            if not (matched := _matching_tests(str(pattern), tests) or _matching_tests(f"secret/{pattern}", tests)):
                file.fail((*at, "tests"), f"no test matches '{pattern}'; list folders, names or patterns under `tests`")
            indices |= matched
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


def _matching_tests(pattern: str, tests: Sequence[TestRecipe]) -> set[int]:
    pattern = pattern.removesuffix(".in").rstrip("/")
    return {
        i for i, test in enumerate(tests) if fnmatchcase(test.name, pattern) or fnmatchcase(test.name, pattern + "/*")
    }
