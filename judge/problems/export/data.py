"""Exports the tests and their scoring as folders under data/."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from judge.errors import UsageError
from judge.model.package import Package
from judge.model.problem import Test
from judge.model.scoring import Group
from judge.problems.export.tree import Link, Tree, as_yaml, legal_name


class TestFolder(NamedTuple):
    path: str
    tests: list[int]
    settings: dict[str, object]


def is_scored(package: Package) -> bool:
    return package.scoring.rule != "all"


def gives_partial_scores(package: Package) -> bool:
    """Whether a test can earn part of its points. A kattis program can only if its code names a score file."""
    checker = package.rules.interactor or package.checker
    if checker.source and checker.name == "kattis":
        return any(re.search(rb"score(_multiplier)?\.txt", content) for _, content in checker.source.files)
    return checker.source is not None


def plan_folders(package: Package) -> list[TestFolder]:
    root = package.scoring
    samples = [index for index, test in enumerate(package.tests) if test.sample]
    secret = [index for index, test in enumerate(package.tests) if not test.sample]
    folders = [TestFolder("sample", samples, _validator_settings(package))] if samples else []
    if not is_scored(package):
        return [*folders, TestFolder("secret", secret or samples, _pass_fail_settings(package, "`scoring: all`"))]
    subtasks = _subtasks(package)
    points = _whole_points(package, root.points, "the problem")
    total: dict[str, object] = {"max_score": points, "score_aggregation": "sum"}
    if subtasks:
        return [*folders, TestFolder("secret", [], total), *subtasks]
    return [*folders, TestFolder("secret", secret, total | _validator_settings(package, partial=True))]


def data_files(folders: Sequence[TestFolder], tests: Sequence[Test]) -> Tree:
    """The files under data/. A test in several folders is written once, and linked from the others."""
    tree: Tree = {}
    first_paths: dict[int, str] = {}
    for folder in folders:
        if folder.settings:
            tree[f"data/{folder.path}/test_group.yaml"] = as_yaml(folder.settings)
        for index in folder.tests:
            test = tests[index]
            name = re.sub(r"(?i)^(sample|secret)/", "", test.name)
            path = f"data/{folder.path}/{_numbered(index, len(tests), name)}"
            first_path = first_paths.setdefault(index, path)
            for suffix, blob in ((".in", test.input), (".ans", test.answer)):
                tree[path + suffix] = (blob or b"") if first_path == path else Link(first_path + suffix)
    return tree


def _subtasks(package: Package) -> list[TestFolder]:
    """A folder for each group. Kattis can require only a pass-fail group, so others get a 0-point pass-fail copy."""
    groups = [group for group in package.scoring.groups() if group.name]
    required = {name for group in groups for name in group.requires}
    folders: list[TestFolder] = []
    pass_fail_paths: dict[str, str] = {}
    for position, group in enumerate(groups):
        path = f"secret/{_numbered(position, len(groups), group.name)}"
        requires = {"require_pass": [pass_fail_paths[name] for name in group.requires]} if group.requires else {}
        rule = "pass-fail" if group.rule == "min" and not gives_partial_scores(package) else group.rule
        points = _whole_points(package, group.points, f"group {group.name}")
        scoring = {"max_score": points, "score_aggregation": rule, **requires}
        settings = scoring | _validator_settings(package, partial=True)
        folders.append(TestFolder(path, _scored_tests(package, group), settings))
        if group.name in required and rule != "pass-fail":
            path += "-passed"
            pass_fail = {"max_score": 0, "score_aggregation": "pass-fail", **requires}
            checking = _pass_fail_settings(package, f"requiring group {group.name}")
            folders.append(TestFolder(path, sorted(group.tests()), pass_fail | checking))
        pass_fail_paths[group.name] = path
    return folders


def _scored_tests(package: Package, group: Group) -> list[int]:
    """The group's tests. A `sum` leaves out samples, since Kattis would give them an equal share of the points."""
    shared = group.rule == "sum" and group.points
    return [index for index in sorted(group.tests()) if not (shared and package.tests[index].sample)]


def _validator_settings(package: Package, partial: bool = False) -> dict[str, object]:
    checker = package.rules.interactor or package.checker
    if checker.name == "tokens":
        return {"output_validator_args": ["case_sensitive"]}
    adapted = checker.source and checker.name != "kattis"
    return {"output_validator_args": ["partial"]} if partial and adapted else {}


def _pass_fail_settings(package: Package, feature: str) -> dict[str, object]:
    checker = package.rules.interactor or package.checker
    if checker.source and checker.name == "kattis" and gives_partial_scores(package):
        raise UsageError(
            f"{package.location}: cannot export {feature} while {checker.source.name} writes a score: "
            "Kattis forbids one where a test can only pass or fail"
        )
    return _validator_settings(package)


def _whole_points(package: Package, points: Fraction, owner: str) -> int:
    if points.denominator != 1:
        raise UsageError(
            f"{package.location}: cannot export the {float(points):g} points of {owner}: Kattis takes whole numbers"
        )
    return points.numerator


def _numbered(index: int, count: int, name: str) -> str:
    """A name such as `03-large_1`. Dots are replaced, since tools disagree on where a test's extension begins."""
    return f"{index + 1:0{len(str(count))}}-{legal_name(name).replace('.', '_')}"
