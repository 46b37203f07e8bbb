"""Applies `groups` to listed unit tests. The group named `sample` holds those that students may see."""

import glob
from collections.abc import Sequence
from fnmatch import fnmatchcase
from fractions import Fraction

from msgspec.structs import replace

from judge.errors import suggestion
from judge.model.package import TestRecipe, UnitTest
from judge.model.scoring import Group
from judge.problems.groups import read_scoring
from judge.problems.settings import GroupSettings, Settings
from judge.yamlfile import YamlFile

_SAMPLE = "sample"


def total_points(settings: Settings) -> Fraction:
    if not _has_scored_groups(settings):
        return Fraction(str(settings.points))
    return sum((Fraction(str(group.points)) for group in settings.groups), Fraction())


def arrange(file: YamlFile, settings: Settings, tests: Sequence[UnitTest]) -> tuple[list[UnitTest], Group]:
    """The tests with the samples marked and first, and their scoring."""
    chosen = [_chosen(file, position, group, tests) for position, group in enumerate(settings.groups)]
    samples = {
        name for group, names in zip(settings.groups, chosen, strict=True) if group.name == _SAMPLE for name in names
    }
    ordered = sorted((replace(test, sample=test.name in samples) for test in tests), key=lambda test: not test.sample)
    shown = {(test.file, test.function) for test in ordered if test.sample}
    for test in ordered:
        if not test.sample and (test.file, test.function) in shown:
            remedy = "write the samples as a function of their own"
            file.fail(("groups",), f"{test.name} is secret, but shares its function with a sample; {remedy}")
    groups = tuple(
        replace(group, tests=tuple(map(glob.escape, names)))
        for group, names in zip(settings.groups, chosen, strict=True)
        if _has_scored_groups(settings)
    )
    recipes = [TestRecipe(name=test.name, input=None, answer=None, sample=test.sample) for test in ordered]
    return ordered, read_scoring(file, replace(settings, groups=groups), recipes)


def _has_scored_groups(settings: Settings) -> bool:
    """If the only group is the samples', `scoring` and `points` apply to the other tests."""
    return any(group.name != _SAMPLE or group.points for group in settings.groups)


def _chosen(file: YamlFile, position: int, group: GroupSettings, tests: Sequence[UnitTest]) -> list[str]:
    names = []
    for pattern in map(str, group.tests or [group.name]):
        matched = [test.name for test in tests if any(_matches(alias, pattern) for alias in _aliases(test))]
        if not matched:
            hint = suggestion(pattern, {test.function for test in tests})
            file.fail(("groups", position, "tests"), f"no unit test matches '{pattern}'; {hint}")
        names += matched
    return names


def _matches(alias: str, pattern: str) -> bool:
    return fnmatchcase(alias, pattern.replace("[", "[[]"))  # brackets hold a test's parameters


def _aliases(test: UnitTest) -> list[str]:
    """Its file, its classes, its function, and any run of those, such as TestPush::test_one."""
    parts = [test.file, *test.function.split("::")]
    runs = ["::".join(parts[start:end]) for end in range(1, len(parts) + 1) for start in range(end)]
    parameters = "".join(test.name.partition("[")[1:])
    return [*runs, *(run + parameters for run in runs[-len(parts) :]), test.name]
