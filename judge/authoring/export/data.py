"""Exports the tests and their scoring as folders under data/."""

import json
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from judge import text
from judge.authoring.export.tree import Link, Tree, as_yaml, legal_name
from judge.errors import UsageError
from judge.formats.polygon.package import gives_points
from judge.languages.testlib import own_code
from judge.model.package import Package, TestRecipe
from judge.model.problem import Test
from judge.model.scoring import Case, Group
from judge.session.validation import subtask_validations
from judge.statements.reading.samples import stated_samples


class TestFolder(NamedTuple):
    path: str
    tests: list[int]
    settings: dict[str, object]
    group: str = ""


def is_scored(package: Package) -> bool:
    return package.scoring.rule != "all"


def gives_partial_scores(package: Package) -> bool:
    """Whether a test can earn part of its points. A kattis program can only if its code names a score file."""
    checker = package.rules.interactor or package.checker
    if checker.source and checker.name == "kattis":
        return any(re.search(rb"score(_multiplier)?\.txt", content) for _, content in checker.source.files)
    if checker.source and not package.native:  # a Polygon checker, which always has a source
        return any(map(gives_points, (package.checker, package.rules.interactor))) or b"_pc(" in own_code(
            checker.source
        )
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


def data_files(package: Package, folders: Sequence[TestFolder], tests: Sequence[Test]) -> Tree:
    """The files under data/. A test in several folders is written once, and linked from the others."""
    tree: Tree = {}
    first_paths: dict[int, str] = {}
    for folder in folders:
        args = {index: _input_validator_args(package, folder, package.tests[index]) for index in folder.tests}
        shared = args[folder.tests[0]] if len(set(args.values())) == 1 else ()
        if settings := folder.settings | ({"input_validator_args": list(shared)} if shared else {}):
            tree[f"data/{folder.path}/test_group.yaml"] = as_yaml(settings)
        for index in folder.tests:
            test, path = tests[index], f"data/{path_of(folder, index, package.tests)}"
            first_path = first_paths.setdefault(index, path)
            for suffix, blob in ((".in", test.input), (".ans", test.answer)):
                tree[path + suffix] = (blob or b"") if first_path == path else Link(first_path + suffix)
            if args[index] != shared:
                tree[f"{path}.yaml"] = as_yaml({"input_validator_args": list(args[index])})
    return tree


def example_files(package: Package, tests: Sequence[Test], warn: Callable[[str], None]) -> Tree:
    """Where Polygon's statement has another example than the sample test, Kattis shows and offers that too."""
    tree: Tree = {}
    folder, indexes = TestFolder("sample", [], {}), {test.name: index for index, test in enumerate(tests)}
    for name, given, answer in stated_samples(package, []):
        if name not in indexes:
            warn(f"the statement's {name} is left out: Kattis shows only examples that stand for a sample test")
            continue
        test, path = tests[indexes[name]], f"data/{path_of(folder, indexes[name], package.tests)}"
        for suffix, stated, blob in ((".in", given, test.input), (".ans", answer or "", test.answer)):
            if stated.split() != text.decode(Path(blob.path).read_bytes() if blob else b"").split():
                tree |= dict.fromkeys((f"{path}{suffix}.statement", f"{path}{suffix}.download"), stated.encode())
    return tree


def path_of(folder: TestFolder, index: int, tests: Sequence[TestRecipe]) -> str:
    name = re.sub(r"(?i)^(sample|secret)/", "", tests[index].name)
    return f"{folder.path}/{_numbered(index, len(tests), name)}"


def _input_validator_args(package: Package, folder: TestFolder, test: TestRecipe) -> tuple[str, ...]:
    """The adapter gives a Python function its keyword arguments as JSON."""
    for call in subtask_validations(package, (each for each in package.subtasks if each.name == folder.group)):
        return (json.dumps(dict(call.keywords), separators=(",", ":")),) if call.keywords else call.args
    return next(iter(test.validator_args.values()), ())


def _subtasks(package: Package) -> list[TestFolder]:
    """A folder for each group. Kattis can require only a pass-fail group, so others get a 0-point pass-fail copy."""
    members = (each for each in package.scoring.members if isinstance(each, Group))
    groups = _required_first([group for group in members if group.name or group.rule == "sum"])
    required = {name for group in groups for name in group.requires}
    folders: list[TestFolder] = []
    pass_fail_paths: dict[str, str] = {}
    for position, group in enumerate(groups):
        path = f"secret/{_numbered(position, len(groups), group.name or 'tests')}"
        requires = {"require_pass": [pass_fail_paths[name] for name in group.requires]} if group.requires else {}
        rule = "pass-fail" if group.rule == "min" and not gives_partial_scores(package) else group.rule
        parts = _equal_parts(package, group)
        for number, (points, tests) in enumerate(parts, 1):
            scoring = {"max_score": _whole_points(package, points, f"group {group.name}"), "score_aggregation": rule}
            settings = scoring | requires | _validator_settings(package, partial=True)
            folders.append(TestFolder(path + (f"-{number}" if len(parts) > 1 else ""), tests, settings, group.name))
        if group.name in required and rule != "pass-fail":
            path += "-passed"
            pass_fail = {"max_score": 0, "score_aggregation": "pass-fail", **requires}
            checking = _pass_fail_settings(package, f"requiring group {group.name}")
            folders.append(TestFolder(path, sorted(group.tests()), pass_fail | checking, group.name))
        pass_fail_paths[group.name] = path
    return folders


def _required_first(groups: Sequence[Group]) -> list[Group]:
    """Kattis lets a group require only earlier ones, and Polygon lets it require any."""
    by_name = {group.name: group for group in groups}
    ordered: dict[str, Group] = {}

    def add(name: str) -> None:
        if name not in ordered:
            for required in by_name[name].requires:
                add(required)
            ordered[name] = by_name[name]

    for name in by_name:
        add(name)
    return list(ordered.values())


def _equal_parts(package: Package, group: Group) -> list[tuple[Fraction, list[int]]]:
    """Points, and the tests that earn them. Kattis shares a `sum` equally, so unequal tests go in separate parts."""
    if group.rule != "sum" or not group.points:
        return [(group.points, sorted(group.tests()))]
    by_points: dict[Fraction, list[int]] = {}
    for case in group.members:
        if isinstance(case, Case) and (case.points or not package.tests[case.test].sample):
            by_points.setdefault(case.points, []).append(case.test)
    return [(points * len(tests), tests) for points, tests in by_points.items()]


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
