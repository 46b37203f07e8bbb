"""Our scoring as folders of tests under data/."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from judge.errors import UsageError
from judge.model.package import Package
from judge.model.problem import Test
from judge.model.scoring import Group
from judge.problems.export.tree import Link, Tree, as_yaml, legal


class TestFolder(NamedTuple):
    path: str
    tests: list[int]
    settings: dict[str, object]


def is_scored(package: Package) -> bool:
    return package.scoring.rule != "all"


def gives_shares(package: Package) -> bool:
    """Whether a test may earn a part of its points. A kattis program cannot give any without naming the file."""
    judge = package.rules.interactor or package.checker
    if judge.source and judge.name == "kattis":
        return any(re.search(rb"score(_multiplier)?\.txt", content) for _, content in judge.source.files)
    return judge.source is not None


def plan_folders(package: Package) -> list[TestFolder]:
    root = package.scoring
    samples = [index for index, test in enumerate(package.tests) if test.sample]
    secret = [index for index, test in enumerate(package.tests) if not test.sample]
    folders = [TestFolder("sample", samples, _checking(package))] if samples else []
    if not is_scored(package):
        return [*folders, TestFolder("secret", secret or samples, _pass_or_fail(package, "`scoring: all`"))]
    subtasks = _subtasks(package)
    total: dict[str, object] = {"max_score": _whole(package, root.points, "the problem"), "score_aggregation": "sum"}
    if subtasks:
        return [*folders, TestFolder("secret", [], total), *subtasks]
    return [*folders, TestFolder("secret", secret, total | _checking(package, partial=True))]


def data_files(folders: Sequence[TestFolder], tests: Sequence[Test]) -> Tree:
    """A test is written where it first appears, and linked to from then on."""
    tree: Tree = {}
    homes: dict[int, str] = {}
    for folder in folders:
        if folder.settings:
            tree[f"data/{folder.path}/test_group.yaml"] = as_yaml(folder.settings)
        for index in folder.tests:
            test = tests[index]
            name = re.sub(r"(?i)^(sample|secret)/", "", test.name)
            path = f"data/{folder.path}/{_numbered(index, len(tests), name)}"
            home = homes.setdefault(index, path)
            for suffix, blob in ((".in", test.input), (".ans", test.answer)):
                tree[path + suffix] = (blob or b"") if home == path else Link(home + suffix)
    return tree


def _subtasks(package: Package) -> list[TestFolder]:
    """Only a pass-fail group can be required. So any other gets a twin without points, for others to require."""
    groups = [group for group in package.scoring.groups() if group.name]
    required = {name for group in groups for name in group.requires}
    folders: list[TestFolder] = []
    gates: dict[str, str] = {}
    for position, group in enumerate(groups):
        path = f"secret/{_numbered(position, len(groups), group.name)}"
        requires = {"require_pass": [gates[name] for name in group.requires]} if group.requires else {}
        rule = "pass-fail" if group.rule == "min" and not gives_shares(package) else group.rule
        points = _whole(package, group.points, f"group {group.name}")
        scoring = {"max_score": points, "score_aggregation": rule, **requires}
        folders.append(TestFolder(path, _paying(package, group), scoring | _checking(package, partial=True)))
        if group.name in required and rule != "pass-fail":
            path += "-passed"
            gate = {"max_score": 0, "score_aggregation": "pass-fail", **requires}
            checking = _pass_or_fail(package, f"requiring group {group.name}")
            folders.append(TestFolder(path, sorted(group.tests()), gate | checking))
        gates[group.name] = path
    return folders


def _paying(package: Package, group: Group) -> list[int]:
    """A sum is shared equally among a folder's tests, and ours gives samples nothing."""
    shared = group.rule == "sum" and group.points
    return [index for index in sorted(group.tests()) if not (shared and package.tests[index].sample)]


def _checking(package: Package, partial: bool = False) -> dict[str, object]:
    checker = package.rules.interactor or package.checker
    if checker.name == "tokens":
        return {"output_validator_args": ["case_sensitive"]}
    adapted = checker.source and checker.name != "kattis"
    return {"output_validator_args": ["partial"]} if partial and adapted else {}


def _pass_or_fail(package: Package, feature: str) -> dict[str, object]:
    judge = package.rules.interactor or package.checker
    if judge.source and judge.name == "kattis" and gives_shares(package):
        raise UsageError(
            f"{package.location}: cannot export {feature} while {judge.source.name} writes a score: "
            "Kattis forbids one where a test can only pass or fail"
        )
    return _checking(package)


def _whole(package: Package, points: Fraction, owner: str) -> int:
    if points.denominator != 1:
        raise UsageError(
            f"{package.location}: cannot export the {float(points):g} points of {owner}: Kattis takes whole numbers"
        )
    return points.numerator


def _numbered(index: int, count: int, name: str) -> str:
    """Dots go, since tools disagree on where the extensions of a test's files begin."""
    return f"{index + 1:0{len(str(count))}}-{legal(name).replace('.', '_')}"
