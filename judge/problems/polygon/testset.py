"""A Polygon testset's tests: the files that are there, and the commands that make the others."""

import re

from judge.model.package import Generation, Generator, TestRecipe, Validator
from judge.model.problem import Setup
from judge.problems.commands import split_command
from judge.problems.foreign.paths import PLAIN_NAME, Paths
from judge.problems.polygon.descriptor import Element
from judge.problems.polygon.programs import Programs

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
    inputs = _path_pattern(testset.required("input-path-pattern"))
    answers = _path_pattern(element) if (element := testset.first("answer-path-pattern")) else inputs + ".a"
    files, tests = programs.runtime_files(), []
    for number, test in enumerate(test_elements(testset), 1):
        given, answer = paths.find(inputs % number), paths.find(answers % number)
        if not (given or test.get("cmd")):
            test.fail(f"the input of test {number}, {inputs % number}, is not in the package")
        args = ("--testset", testset.get("name") or "tests") + ("--group", test.get("group")) * bool(test.get("group"))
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


def _path_pattern(element: Element) -> str:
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
