"""A Polygon testset's groups and points."""

from fractions import Fraction

from msgspec.structs import replace

from judge.model.scoring import Case, Group, summed
from judge.problems.foreign.defaults import POINTS
from judge.problems.foreign.dependencies import dependency_error
from judge.problems.polygon.descriptor import Element
from judge.problems.polygon.testset import test_elements


def cases_by_group(testset: Element) -> dict[str, list[Case]]:
    """The tests by group name. Tests in no group are under the empty name."""
    cases: dict[str, list[Case]] = {}
    for index, test in enumerate(test_elements(testset)):
        cases.setdefault(test.get("group"), []).append(Case(index, test.points()))
    return cases


def read_scoring(testset: Element, checker_scores: bool) -> Group:
    """With `checker_scores`, a checker may give absolute points, which count even on a test that has none."""
    cases = cases_by_group(testset)
    declared = {group.get("name"): group for group in testset.all("groups/group")}
    requires: dict[str, list[str]] = {name: [] for name in cases if name}
    for name, group in declared.items():
        requires[name] = [each.get("group") for each in group.all("dependencies/dependency")]
    if error := dependency_error(requires):
        testset.required("groups").fail(error)
    groups = []
    for name, members in cases.items():
        required = tuple(each for each in requires.get(name, ()) if each and each in cases)
        groups.append(_group(name, declared.get(name), members, required))
    tests = test_elements(testset)
    if checker_scores and any(test.get("points") for test in tests):
        root = summed(list(map(_without_zero_maximums, groups)))
        return replace(root, unbounded=not root.points)
    if (root := summed(groups)).points:
        return root
    pass_fail = tuple(Case(index, Fraction(), checker_score="forbidden") for index in range(len(tests)))
    return Group(rule="all", members=pass_fail, points=POINTS)


def _without_zero_maximums(group: Group) -> Group:
    return replace(group, members=tuple(replace(case, unbounded=not case.points) for case in group.members))


def _group(name: str, declared: Element | None, cases: list[Case], requires: tuple[str, ...]) -> Group:
    points = sum((case.points for case in cases), Fraction())
    if not declared or declared.get("points-policy") in ("", "each-test"):
        return Group(name=name, rule="sum", members=tuple(cases), points=points, requires=requires)
    if declared.get("points-policy") != "complete-group":
        declared.fail(f"the points-policy '{declared.get('points-policy')}' is not supported")
    points = declared.points() or points
    members = tuple(Case(case.test, points) for case in cases)
    return Group(name=name, rule="min", members=members, points=points, requires=requires)
