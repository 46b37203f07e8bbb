"""Reads a Polygon package."""

import re
from pathlib import Path

from judge.formats.folder import Folder
from judge.formats.foreign import PLAIN_NAME, Paths, output_limit, stock_checker
from judge.formats.polygon.descriptor import Element, read_descriptor
from judge.formats.polygon.programs import Programs
from judge.formats.polygon.solutions import read_examples
from judge.formats.polygon.statement import read_statement, read_title
from judge.formats.polygon.testset import read_scoring, read_tests
from judge.formats.polygon.tool_tests import read_tool_tests
from judge.languages.testlib import TESTLIB, own_code
from judge.model.package import Package, Validator
from judge.model.problem import MIB, Checker, Limits, Rules
from judge.yamlfile import Mebibytes, Seconds


def read(folder: Folder, descriptor: Path) -> Package:
    root = read_descriptor(folder, descriptor)
    paths, judging = Paths(folder, folder.path), root.required("judging")
    programs, notes = Programs(paths, root), list[str]()
    for element in (*root.all("assets/scorer"), *root.all("assets/strategy"), *root.all("assets/arbiter")):
        element.fail(f"a problem's own <{element.tag}> is not supported")
    testset = _testset(judging, notes)
    options = {"points": "percent" if judging.flag("treat-points-from-checker-as-percent") else "absolute"}
    rules = _rules(programs, root, options)
    validators = _validators(programs, root, notes)
    checker = _checker(programs, root, options)
    tests = read_tests(paths, programs, testset, validators, tell_checker=_takes_group(checker))
    checker_scores = options["points"] == "absolute" and any(map(gives_points, (checker, rules.interactor)))
    examples = read_examples(programs, root, testset, tests, notes)
    solution = next((example.source for element, example in examples.items() if element.get("tag") == "main"), None)
    if options["points"] == "percent" and testset.all("groups/group/dependencies/dependency"):
        notes.append("a group whose dependency is only partly right earns nothing here, where Polygon may give a part")
    for test in tests:
        if not (test.answer or solution or rules.interactor):
            testset.fail(f"test {test.name} has no answer, and there is no main solution; download the full package")
    return Package(
        name=folder.name,
        title=read_title(root) or folder.name,
        location=folder.location,
        folders=tuple(map(str, folder.roots)),
        statement=read_statement(paths, root),
        limits=Limits(
            time_s=testset.required("time-limit").whole_number(1, int(Seconds.maximum) * 1000) / 1000,
            memory=testset.required("memory-limit").whole_number(MIB, int(Mebibytes.maximum) * MIB),
            output=output_limit(tests),
        ),
        rules=rules,
        checker=checker,
        tests=tests,
        scoring=read_scoring(testset, checker_scores),
        solution=solution,
        validators=validators,
        examples=tuple(examples.values()),
        tool_tests=tuple(read_tool_tests(paths, root, validators, notes)),
        notes=tuple(notes),
    )


def _testset(judging: Element, notes: list[str]) -> Element:
    testsets = judging.all("testset")
    chosen = next((each for each in testsets if each.get("name") == "tests"), None)
    if not chosen and len(testsets) > 1:
        judging.fail("several testsets, of which none is called 'tests', are not supported")
    chosen = chosen or judging.required("testset")
    if others := [each.get("name") for each in testsets if each is not chosen]:
        notes.append(f"only the testset 'tests' is judged, not {', '.join(others)}")
    return chosen


def _checker(programs: Programs, root: Element, options: dict[str, str]) -> Checker:
    element = root.first("assets/checker")
    if not element:
        return Checker("tokens")
    if element.get("type") not in ("", "testlib"):
        element.fail(f"a checker of the type '{element.get('type')}' is not supported")
    if not programs.exists(element) and (stock := stock_checker(element.get("name"))):
        return stock
    return Checker("testlib", programs.source(element), options)


def _takes_group(checker: Checker) -> bool:
    """Whether it may be given --testset and --group. With an older testlib.h, a checker would fail on them."""
    if not checker.source:
        return False
    header = dict(checker.source.files).get(TESTLIB)
    bodies = re.findall(rb"(?s)void registerTestlibCmd\([^)]*\)\s*\{.*?\n\}", header or b"")
    return header is None or any(b'"--testset"' in body for body in bodies)


def gives_points(program: Checker | None) -> bool:
    return bool(program and re.search(rb"""\b(quitp|_points)\b|["']points\b""", own_code(program.source)))


def _validators(programs: Programs, root: Element, notes: list[str]) -> tuple[Validator, ...]:
    validators = []
    for element in (*root.all("assets/validators/validator"), *root.all("assets/validator")):
        if programs.exists(element):
            validators.append(Validator(programs.source(element), "program", valid_exits=(0,)))
        else:
            notes.append("skipped a validator: its source is not in the package")
    return tuple(validators)


def _rules(programs: Programs, root: Element, options: dict[str, str]) -> Rules:
    judging, element = root.required("judging"), root.first("assets/interactor")
    tagged = any(tag.get("value") == "run-twice" for tag in root.all("tags/tag"))  # older packages have no run-count
    count = judging.get("run-count") or ("2" if tagged else "1")
    if count not in ("1", "2"):
        judging.fail(f"run-count must be 1 or 2, not {count[:40]!r}")
    if not element:
        if count != "1":
            judging.fail("run-count 2 without an interactor is not supported")
        given, written = _stream_file(judging, "input-file", "stdin"), _stream_file(judging, "output-file", "stdout")
        return Rules(input_file=given, output_file=written, included=programs.graders())
    if judging.get("run-count") == "2" and {run.text for run in element.all("runs/run")} != {"1", "2"}:
        element.fail("run-count 2 is supported only with an interactor whose <runs> are both 1 and 2")
    interactor = Checker("testlib", programs.source(element), options)
    return Rules(interactor=interactor, passes=int(count), included=programs.graders())


def _stream_file(judging: Element, attribute: str, stream: str) -> str | None:
    if (name := judging.get(attribute)) in ("", stream):
        return None
    if not re.fullmatch(PLAIN_NAME, name):
        judging.fail(f"{attribute} must be a plain file name, not {name[:80]!r}")
    return name
