"""Makes a package's unit tests into its tests, and checks each of them alone on the reference solver."""

import platform
from collections.abc import Sequence
from functools import partial

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.cache import blobs
from judge.cache.cache import Cache, digest
from judge.engine.client import EngineClient
from judge.errors import JudgeError, UsageError
from judge.formats.native.unit_tests import STORED_LIST
from judge.graders.keys import rules_key
from judge.graders.sources import for_rules
from judge.graders.submission import CompiledSubmission
from judge.graders.unit import junit, python
from judge.graders.unit.grader import UnitTestGrader
from judge.graders.unit.messages import SKIPPED
from judge.graders.worker import Worker
from judge.model.events import Notice
from judge.model.package import Package, TestRecipe
from judge.model.problem import TOOL_LIMITS, Problem, Setup, Source, Test
from judge.model.results import Verdict
from judge.model.unit_tests import TestFile, UnitTest, UnitTestPlan, UnitTests
from judge.session.junit_jars import with_junit
from judge.session.unit_pruning import Pruner, code_of, without_secret_data
from judge.version import __version__

_FORMAT = 1
_MAX_TESTS = 2000


class StoredList(Struct, frozen=True):
    """What a handout keeps in place of a reference solver."""

    tests: Sequence[UnitTest]
    format: int = _FORMAT


def with_listed_tests(package: Package, client: EngineClient) -> Package:
    """Raises JudgeError if a test file is broken, or a test does not pass on the reference solver."""
    plan, cache = package.unlisted, client.engine.pool.builder.cache
    if not plan:
        return package
    package = replace(package, rules=replace(package.rules, unit_tests=_with_runner(package, plan)))
    reference = _Reference(package, package.solution, client) if package.solution else None
    found = reference.list_tests(plan.files) if reference else _read_stored(package, plan)
    listed, scoring = plan.arrange(found)
    tests = _as_tests(listed, plan.files, cache)
    if reference and (skipped := reference.skipped_among(list(tests.values()))):
        client.emit(Notice(f"{package.name}: left out, since the reference solver skips them: {', '.join(skipped)}"))
        listed, scoring = plan.arrange([test for test in found if test.name not in skipped])
    recipes = tuple(
        TestRecipe(name=test.name, input=test.input.path, answer=None, sample=test.sample, setup=test.setup)
        for test in (tests[each.name] for each in listed)
    )
    return replace(package, tests=recipes, scoring=scoring, unlisted=None)


def _with_runner(package: Package, plan: UnitTestPlan) -> UnitTests:
    assert package.rules.unit_tests
    frameworks = sorted({file.framework for file in plan.files})
    if frameworks == ["pytest"]:
        return UnitTests(runner=digest(python.runner_source(), python.pytest_version()))
    libraries = with_junit(package.rules.unit_tests.libraries, frameworks)
    return UnitTests(libraries, digest([junit.runner_source(each, ()) for each in frameworks]))


def _read_stored(package: Package, plan: UnitTestPlan) -> Sequence[UnitTest]:
    try:
        stored = msgspec.json.decode(plan.stored, type=StoredList)
    except msgspec.DecodeError:
        stored = StoredList(())
    if stored.format != _FORMAT or {test.file for test in stored.tests} != {file.name for file in plan.files}:
        remedy = "get the handout again, or upgrade judge"
        raise UsageError(f"{package.location}: {STORED_LIST} does not list the tests in `unit_tests`; {remedy}")
    return stored.tests


def _as_tests(listed: Sequence[UnitTest], files: Sequence[TestFile], cache: Cache) -> dict[str, Test]:
    """A Python test's input holds no other test. Java's tests are compiled together, the samples apart."""
    functions = {test.function for test in listed}
    pruners = {file.name: Pruner(file, functions) for file in files}
    _require_samples_apart(listed, pruners)
    inputs, tests, all_code = {}, {}, code_of(files)
    for test in listed:
        kept = frozenset([test.function])
        if not test.file.endswith(".py"):
            kept = frozenset(each.function for each in listed if (each.file, each.sample) == (test.file, test.sample))
        if (test.file, kept) not in inputs:
            pruned = pruners[test.file].only(kept)
            pruned = without_secret_data(pruned, all_code) if test.sample else pruned
            inputs[test.file, kept] = blobs.store(cache, msgspec.json.encode(pruned))
        tests[test.name] = Test(test.name, inputs[test.file, kept], None, test.sample, Setup(unit_test=test.id))
    return tests


def _require_samples_apart(listed: Sequence[UnitTest], pruners: dict[str, Pruner]) -> None:
    secret = {test.file for test in listed if not test.sample}
    for file in sorted({test.file for test in listed if test.sample}):
        if names := [name for name in pruners[file].unreadable if name in secret]:
            reason = f"the judge's own Python {platform.python_version()} cannot parse it, to hide its secret tests"
            raise JudgeError(f"the samples need {names[0]}, but {reason}; move the samples to a file of their own")


class _Reference:
    """Runs the tests on the reference solver. What goes well is cached."""

    def __init__(self, package: Package, solution: Source, client: EngineClient) -> None:
        self._client, self._name = client, package.name
        builder = client.engine.pool.builder
        self._cache, self._language = builder.cache, builder.catalog.of(solution)
        self._solution = solution
        self._is_surely_needed = bool(
            package.unlisted and junit.needs_submission(package.unlisted.files, package.rules)
        )
        self._whole = for_rules(solution, self._language, package.rules)
        self._key = digest(__version__, builder.key(self._whole), rules_key(package.rules, builder))
        self._problem = Problem(
            name=package.name,
            limits=TOOL_LIMITS,
            checker=package.checker,
            tests=(),
            scoring=package.scoring,
            rules=package.rules,
        )

    def list_tests(self, files: Sequence[TestFile]) -> list[UnitTest]:
        tests: dict[str, UnitTest] = {}
        for file in files:
            key = digest(self._key, file)
            try:
                names = msgspec.json.decode(self._cache.read("unit-tests", key) or b"", type=dict[str, str])
            except msgspec.DecodeError:
                names = self._client.call(partial(self._list_file, file=file))
                self._cache.write("unit-tests", key, msgspec.json.encode(names))
            if not names:
                raise JudgeError(f"{file.name} holds no test")
            if len(tests) + len(names) > _MAX_TESTS:
                raise JudgeError(f"there are more than {_MAX_TESTS:,} unit tests, the limit")
            prefix = f"{file.name}::" if file.framework == "pytest" and len(files) > 1 else ""
            for test_id, name in names.items():
                unique = f"{prefix}{name} ({len(tests) + 1})" if prefix + name in tests else prefix + name  # overloads
                tests[unique] = UnitTest(unique, file.name, test_id)
        return list(tests.values())

    def skipped_among(self, tests: Sequence[Test]) -> list[str]:
        """The names of those that it skips. Raises JudgeError unless it passes all the others."""
        keys = {test: digest(self._key, test.input.digest, test.setup) for test in tests}
        outcomes = {test: self._cache.read("unit-tests", key) for test, key in keys.items()}
        if new := [test for test, outcome in outcomes.items() if outcome not in (b"passed", b"skipped")]:
            self._client.call(lambda worker: worker.tool(self._whole))
            built = self._client.call(lambda worker: CompiledSubmission(worker, self._problem, self._solution))
            stage = f"{self._name}: trying the unit tests"
            outcomes |= zip(new, self._client.map(stage, partial(self._try_test, built), new), strict=True)
            passed = [test for test in tests if outcomes[test] == b"passed"]
            self._client.call(partial(self._require_a_failure, tests=passed))
            for test in new:
                self._cache.write("unit-tests", keys[test], outcomes[test] or b"")
        return [test.name for test in tests if outcomes[test] == b"skipped"]

    def _list_file(self, worker: Worker, file: TestFile) -> dict[str, str]:
        program = worker.tool(self._whole)
        # With the command that will run the tests, pytest need not start again for them.
        command = CompiledSubmission(worker, self._problem, self._solution).command()
        return UnitTestGrader(self._problem.rules, self._problem.checker).list_tests(worker, program, command, file)

    def _try_test(self, built: CompiledSubmission, worker: Worker, test: Test) -> bytes:
        result = built.run_test(worker, test)
        if result.verdict is Verdict.AC or result.message == SKIPPED:
            return b"passed" if result.verdict is Verdict.AC else b"skipped"
        raise JudgeError(f"{self._solution.name} fails {test.name}, which runs apart from the others: {result.message}")

    def _require_a_failure(self, worker: Worker, tests: Sequence[Test]) -> None:
        """Otherwise the tests use some other code than the submission, and everyone would get full marks."""
        if not tests:
            raise JudgeError("the reference solver skips every unit test")
        if self._is_surely_needed:
            return
        empty = Source("empty", (("empty" + self._language.extensions[0], b""),), self._language.id)
        built = CompiledSubmission(worker, self._problem, empty)
        if all(built.run_test(worker, test).verdict is Verdict.AC for test in tests):
            remedy = "set `file_name` to the file that they test, and keep no other copy of it in the problem"
            raise JudgeError(f"an empty file passes every unit test; {remedy}")
