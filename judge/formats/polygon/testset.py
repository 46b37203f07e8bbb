"""A Polygon testset: its tests, the commands that make the missing ones, and its groups and points."""

import re
from fractions import Fraction

from msgspec.structs import replace

from judge.formats.foreign import PLAIN_NAME, POINTS, Paths, dependency_error
from judge.formats.generator_commands import split_command
from judge.formats.polygon.descriptor import Element
from judge.formats.polygon.programs import Programs
from judge.model.package import Generation, Generator, TestRecipe, Validator
from judge.model.problem import Setup
from judge.model.scoring import Case, Group, summed

_MAX_TESTS = 20_000


def test_elements(testset: Element) -> list[Element]:
    """An element for each test. If a package gives only <test-count>, the testset stands in for each."""
    listed, counted = testset.all("tests/test"), testset.first("test-count")
    count = counted.whole_number(0, _MAX_TESTS) if counted else len(listed)
    if counted and listed and count != len(listed):
        counted.fail(f"<test-count> is {count}, but {len(listed)} tests are listed")
    if not 0 < count <= _MAX_TESTS:
        testset.fail(f"a testset must have from 1 to {_MAX_TESTS:,} tests")
    return listed or [testset] * count


def read_tests(
    paths: Paths, programs: Programs, testset: Element, validators: tuple[Validator, ...], tell_checker: bool
) -> tuple[TestRecipe, ...]:
    """Validators are told each test's testset and group. With `tell_checker`, so is the checker."""
    inputs = path_pattern(testset.required("input-path-pattern"))
    answers = path_pattern(element) if (element := testset.first("answer-path-pattern")) else inputs + ".a"
    files, tests = programs.runtime_files(), []
    for number, test in enumerate(test_elements(testset), 1):
        given, answer = paths.find(inputs % number), paths.find(answers % number)
        if not (given or test.get("cmd")):
            test.fail(f"the input of test {number}, {inputs % number}, is not in the package")
        args = ("--testset", testset.get("name") or "tests") + (
            ("--group", test.get("group")) if test.get("group") else ()
        )
        tests.append(
            TestRecipe(
                name=f"{number:02}",
                input=str(given) if given else None,
                answer=str(answer) if answer else None,
                sample=test.flag("sample"),
                generation=None if given else read_generation(programs, test),
                setup=Setup(files=files, checker_args=args if tell_checker else ()),
                validator_args={validator.source.name: args for validator in validators},
            )
        )
    return tuple(tests)


def path_pattern(element: Element) -> str:
    if not re.fullmatch(r"[^%]*%(0?[1-9])?d[^%]*", element.text):
        element.fail(f"<{element.tag}> must hold one number, as in tests/%02d")
    return element.text


def read_generation(programs: Programs, test: Element) -> Generation:
    command = re.sub(r"\s>\s*(\$|\d+|\{[^{}]*\})$", "", test.get("cmd"))
    try:
        name, *argv = split_command(command)
    except ValueError:
        test.fail(f"the command {command[:80]!r} has an unclosed quote")
    if not {"|", "<", ">"}.isdisjoint(argv):
        test.fail("a pipe or a redirection in a generator's command is not supported; download the full package")
    source = programs.generator(name) or test.fail(f"the generator {name} is not among the package's executables")
    produces = test.get("from-file") or None
    if produces and not re.fullmatch(PLAIN_NAME, produces):
        test.fail(f"from-file must be a plain file name, not {produces[:80]!r}")
    return Generation(Generator(source, "program"), 0, 0, argv=tuple(argv), produces=produces)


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
    cases = (replace(case, unbounded=not case.points, worth_the_answer=not case.points) for case in group.cases())
    return replace(group, members=tuple(cases))


def _group(name: str, declared: Element | None, cases: list[Case], requires: tuple[str, ...]) -> Group:
    points = sum((case.points for case in cases), Fraction())
    if not declared or declared.get("points-policy") in ("", "each-test"):
        return Group(name=name, rule="sum", members=tuple(cases), points=points, requires=requires)
    if declared.get("points-policy") != "complete-group":
        declared.fail(f"the points-policy '{declared.get('points-policy')}' is not supported")
    points = declared.points() or points
    members = tuple(Case(case.test, points) for case in cases)
    return Group(name=name, rule="min", members=members, points=points, requires=requires)
