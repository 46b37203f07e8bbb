"""The tests that a Polygon package has for its own checker and validators."""

from collections.abc import Iterator, Sequence

from judge.formats.foreign import Paths
from judge.formats.polygon.descriptor import Element
from judge.formats.polygon.testset import path_pattern
from judge.model.package import ToolTest, Validator
from judge.model.results import Verdict

_CHECKER_VERDICTS = {"ok": "AC", "wrong-answer": "WA", "presentation-error": "WA", "crashed": "JE", "fail": "JE"}
_ROLES = ("input", "output", "answer")


def read_tool_tests(
    paths: Paths, root: Element, validators: Sequence[Validator], notes: list[str]
) -> Iterator[ToolTest]:
    for name, test, files in _listed(paths, root.all("assets/checker/testset"), "checker", _ROLES, notes):
        if verdict := _CHECKER_VERDICTS.get(test.get("verdict")):
            given, output, answer = files
            yield ToolTest(name=name, input=given, output=output, answer=answer, verdicts=frozenset([Verdict(verdict)]))
        else:
            notes.append(f"skipped {name}: its verdict '{test.get('verdict')}' is unknown")
    testsets = (*root.all("assets/validators/validator/testset"), *root.all("assets/validator/testset"))
    for name, test, (given,) in _listed(paths, testsets if validators else (), "validator", _ROLES[:1], notes):
        if test.get("verdict") not in ("valid", "invalid"):
            notes.append(f"skipped {name}: its verdict '{test.get('verdict')}' is unknown")
            continue
        args = tuple(word for key in ("testset", "group") if test.get(key) for word in (f"--{key}", test.get(key)))
        by_validator = {validator.source.name: args for validator in validators}
        yield ToolTest(name=name, input=given, is_valid=test.get("verdict") == "valid", validator_args=by_validator)


def _listed(
    paths: Paths, testsets: Sequence[Element], owner: str, roles: Sequence[str], notes: list[str]
) -> Iterator[tuple[str, Element, list[str]]]:
    """Each test's name, its element, and its file for each role."""
    for testset in testsets:
        patterns = [path_pattern(each) for role in roles if (each := testset.first(f"{role}-path-pattern"))]
        tests, missing = testset.all("tests/test"), 0
        for number, test in enumerate(tests, 1):
            files = [str(path) for pattern in patterns if (path := paths.find(pattern % number))]
            if len(files) == len(roles):
                yield f"{owner} test {number}", test, files
            else:
                missing += 1
        if missing:
            notes.append(f"skipped {missing} of the {owner}'s {len(tests)} tests: their files are not in the package")
