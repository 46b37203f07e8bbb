"""Makes a package's unit tests into its tests."""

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
from judge.graders.unit import c_tests, junit, python
from judge.graders.unit.java_sources import types_in, words_in
from judge.languages.builder import Builder
from judge.languages.c_frameworks import FRAMEWORKS
from judge.model.events import Notice
from judge.model.package import Package, TestRecipe
from judge.model.problem import Setup, Test
from judge.model.unit_tests import TestFile, UnitTest, UnitTestPlan, UnitTests
from judge.session.junit_jars import with_junit
from judge.session.unit_pruning import Pruner, code_of, without_secret_data
from judge.session.unit_reference import Reference

_FORMAT = 1
_MAX_NAMES = 30


class StoredList(Struct, frozen=True):
    """What a handout keeps in place of a reference solver."""

    tests: Sequence[UnitTest]
    format: int = _FORMAT
    classes: tuple[str, ...] = ()  # see UnitTests


def with_listed_tests(package: Package, client: EngineClient) -> Package:
    """Raises JudgeError if a test file is broken, or a test does not pass on the reference solver."""
    if not (plan := package.unlisted):
        return package
    builder = client.engine.pool.builder
    stored = StoredList(()) if package.solution else _read_stored(package, plan)
    package = replace(package, rules=replace(package.rules, unit_tests=_with_runner(package, plan, stored, builder)))
    as_tests = partial(_as_tests, files=plan.files, cache=builder.cache)
    if package.solution:
        reference = Reference(package, package.solution, client)
        found, _ = plan.arrange(reference.list_tests(plan.files))
        passed = reference.passed_among(found, as_tests)
        if skipped := [test.name for test in found if test.name not in passed]:
            client.emit(Notice(_left_out(package, skipped)))
        listed, scoring = plan.arrange(list(passed.values()))
        tests = as_tests(listed, left_out=[test for test in found if test.name not in passed])
    else:
        listed, scoring = plan.arrange(stored.tests)
        tests = as_tests(listed)
    recipes = tuple(
        TestRecipe(name=test.name, input=test.input.path, answer=None, sample=test.sample, setup=test.setup)
        for test in (tests[each.name] for each in listed)
    )
    return replace(package, tests=recipes, scoring=scoring, unlisted=None)


def _left_out(package: Package, names: list[str]) -> str:
    more = f" and {len(names) - _MAX_NAMES:,} more" if len(names) > _MAX_NAMES else ""
    message = f"{package.name}: left out, since the reference solver skips them: {', '.join(names[:_MAX_NAMES])}{more}"
    if package.rules.languages != ("python",):
        message += "; `disabled_tests: run` in problem.yaml runs those that are marked as disabled or ignored"
    return message


def _with_runner(package: Package, plan: UnitTestPlan, stored: StoredList, builder: Builder) -> UnitTests:
    assert package.rules.unit_tests
    frameworks = sorted({each for file in plan.files for each in file.frameworks})
    if frameworks == ["pytest"]:
        return UnitTests(runner=digest(python.runner_source(), python.pytest_version()))
    if frameworks[0] in FRAMEWORKS:
        return UnitTests(runner=digest([c_tests.runner_digest(file, builder) for file in plan.files]))
    libraries, classes = with_junit(package.rules.unit_tests.libraries, frameworks), stored.classes
    if package.solution:
        given = sum(package.rules.included.values(), package.solution.files)
        classes = tuple(sorted(types_in(given) & words_in(sum((file.files for file in plan.files), ()))))
    return UnitTests(libraries, digest(sorted({digest(junit.runner_source(file, ())) for file in plan.files})), classes)


def _read_stored(package: Package, plan: UnitTestPlan) -> StoredList:
    try:
        stored = msgspec.json.decode(plan.stored, type=StoredList)
    except msgspec.DecodeError:
        stored = StoredList(())
    if stored.format != _FORMAT or {test.file for test in stored.tests} != {file.name for file in plan.files}:
        remedy = "get the handout again, or upgrade judge"
        raise UsageError(f"{package.location}: {STORED_LIST} does not list the tests in `unit_tests`; {remedy}")
    return stored


def _as_tests(
    listed: Sequence[UnitTest], files: Sequence[TestFile], cache: Cache, left_out: Sequence[UnitTest] = ()
) -> dict[str, Test]:
    """A Python test's input holds no other test. Java's tests are compiled together, the samples apart."""
    if files[0].framework in FRAMEWORKS:
        return _as_c_tests(listed, files, cache)
    functions = {test.function for test in (*listed, *left_out)}
    pruners = {file.name: Pruner(file, functions) for file in files}
    _require_samples_apart(listed, pruners)
    pruned: dict[object, TestFile] = {}
    inputs, tests, all_code = {}, {}, code_of(files)
    for test in listed:
        is_python = test.file.endswith(".py")
        if (part := (test.file, test.function if is_python else test.sample)) not in pruned:
            together = [test] if is_python else [each for each in listed if (each.file, each.sample) == part]
            file = pruners[test.file].only({each.function for each in together})
            file = without_secret_data(file, all_code) if test.sample or test.shown == "all" else file
            pruned[part] = replace(file, batch=tuple(each.id for each in together) if len(together) > 1 else ())
        file = replace(pruned[part], isolation=test.isolation, why_in_process=test.why_in_process, shown=test.shown)
        if file not in inputs:
            inputs[file] = blobs.store(cache, msgspec.json.encode(file))
        tests[test.name] = Test(test.name, inputs[file], None, test.sample, Setup(unit_test=test.id))
    return tests


def _as_c_tests(listed: Sequence[UnitTest], files: Sequence[TestFile], cache: Cache) -> dict[str, Test]:
    """A program can read all the tests that it was linked with, so a sample's file must hold no secret one."""
    secret = {test.file: test.name for test in listed if not test.sample}
    inputs, all_code = {}, code_of(files)
    for file in files:
        has_sample = any(test.sample and test.file == file.name for test in listed)
        if has_sample and (shared := next((name for name, _ in file.files if name in secret), None)):
            remedy = "move the samples to a file of their own"
            raise JudgeError(f"the samples need {shared}, but {secret[shared]} in it is secret; {remedy}")
        shown = without_secret_data(file, all_code) if has_sample else file
        inputs[file.name] = blobs.store(cache, msgspec.json.encode(shown))
    return {
        test.name: Test(test.name, inputs[test.file], None, test.sample, Setup(unit_test=test.id)) for test in listed
    }


def _require_samples_apart(listed: Sequence[UnitTest], pruners: dict[str, Pruner]) -> None:
    secret = {test.file for test in listed if not test.sample}
    for file in sorted({test.file for test in listed if test.sample}):
        if names := [name for name in pruners[file].unreadable if name in secret]:
            reason = f"the judge's own Python {platform.python_version()} cannot parse it, to hide its secret tests"
            raise JudgeError(f"the samples need {names[0]}, but {reason}; move the samples to a file of their own")
