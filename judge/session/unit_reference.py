"""Tries unit tests on the reference solver: which there are, which it passes, and which can run apart from it."""

import math
import re
from collections.abc import Callable, Sequence
from functools import partial

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from judge.cache.cache import digest
from judge.engine.client import EngineClient
from judge.errors import JudgeError
from judge.graders.keys import rules_key
from judge.graders.sources import for_rules
from judge.graders.submission import CompiledSubmission
from judge.graders.unit.grader import file_of, new_framework
from judge.graders.unit.messages import SKIPPED, Listed
from judge.graders.unit.python import Pytest
from judge.graders.worker import Worker
from judge.languages.catalog import C_FAMILY
from judge.languages.compiler import CompileError
from judge.model.package import Package
from judge.model.problem import TOOL_LIMITS, Problem, Source, Test
from judge.model.results import Verdict
from judge.model.unit_tests import Isolation, TestFile, UnitTest
from judge.version import __version__

_MAX_TESTS = 2000
_MAX_REASON = 160
_CACHE = "unit-tests"

AsTests = Callable[[Sequence[UnitTest]], dict[str, Test]]


class _Trial(Struct, frozen=True):
    """Of a test that the reference solver does not fail."""

    is_skipped: bool = False
    isolation: Isolation | None = None
    why_in_process: str = ""


class Reference:
    """What goes well is cached."""

    def __init__(self, package: Package, solution: Source, client: EngineClient) -> None:
        self._client, self._name = client, package.name
        builder = client.engine.pool.builder
        self._cache, self._language = builder.cache, builder.catalog.of(solution)
        self._solution = solution
        self._whole = for_rules(solution, self._language, package.rules)
        self._key = digest(
            __version__, builder.key(self._whole), rules_key(package.rules, builder), package.limits.processes
        )
        self._framework = new_framework(package.rules)
        self._problem = Problem(
            name=package.name,
            limits=replace(TOOL_LIMITS, processes=package.limits.processes),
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
                listed = msgspec.json.decode(self._cache.read(_CACHE, key) or b"", type=list[Listed])
            except msgspec.DecodeError:
                listed = self._client.call(partial(self._list_file, file=file))
                self._cache.write(_CACHE, key, msgspec.json.encode(listed))
            if not listed:
                raise JudgeError(f"{file.name} holds no test")
            if len(tests) + len(listed) > _MAX_TESTS:
                raise JudgeError(f"there are more than {_MAX_TESTS:,} unit tests, the limit")
            prefix = f"{file.name}::" if file.framework == "pytest" and len(files) > 1 else ""
            for each in listed:
                name = prefix + each.name
                name = f"{name} ({len(tests) + 1})" if name in tests else name  # overloads
                tests[name] = UnitTest(name, file.name, each.id, weight=_weight(each, file), shown=each.shown)
        return list(tests.values())

    def passed_among(self, listed: Sequence[UnitTest], as_tests: AsTests) -> dict[str, UnitTest]:
        """By name, each with how it must run. Raises JudgeError unless the others are skipped."""
        tests = as_tests(listed)
        keys = {name: digest(self._key, test.input.digest, test.setup) for name, test in tests.items()}
        trials = {name: trial for name, key in keys.items() if (trial := self._cached(key))}
        if new := [test for name, test in tests.items() if name not in trials]:
            self._client.call(lambda worker: worker.tool(self._whole))
            built = self._client.call(lambda worker: CompiledSubmission(worker, self._problem, self._solution))
            tried = self._client.map(f"{self._name}: trying the unit tests", partial(self._try_test, built), new)
            trials |= zip((test.name for test in new), tried, strict=True)
        passed = {
            test.name: replace(test, isolation=trial.isolation, why_in_process=trial.why_in_process)
            for test in listed
            if not (trial := trials[test.name]).is_skipped
        }
        if not passed:
            remedy = "; see `disabled_tests`" if self._language.id != "python" else ""
            raise JudgeError(f"the reference solver skips every unit test{remedy}")
        if new:
            self._client.call(partial(self._require_a_failure, tests=list(as_tests(list(passed.values())).values())))
        for test in new:
            self._cache.write(_CACHE, keys[test.name], msgspec.json.encode(trials[test.name]))
        return passed

    def _cached(self, key: str) -> _Trial | None:
        try:
            return msgspec.json.decode(self._cache.read(_CACHE, key) or b"", type=_Trial)
        except msgspec.DecodeError:
            return None

    def _list_file(self, worker: Worker, file: TestFile) -> list[Listed]:
        program = worker.tool(self._whole)
        command = CompiledSubmission(worker, self._problem, self._solution).command()
        return self._framework.list_tests(worker, program, command, file)

    def _try_test(self, built: CompiledSubmission, worker: Worker, test: Test) -> _Trial:
        file = file_of(test)
        reason = file.why_in_process
        if isinstance(self._framework, Pytest) and not reason:
            program = worker.tool(self._whole)
            found = self._framework.isolate(worker, program, built.command(), file, test.setup.unit_test)
            if isinstance(found, Isolation):
                return _Trial(isolation=found)
            # An address would differ from run to run, and this is part of the test's digest.
            first_line = re.sub(r" at 0x[0-9a-f]+", "", found.partition("\n")[0])[:_MAX_REASON]
            reason = f"it cannot run apart from the reference solver: {first_line}"
        result = built.run_test(worker, test)
        if result.verdict is Verdict.AC or result.message == SKIPPED:
            return _Trial(is_skipped=result.verdict is not Verdict.AC, why_in_process=reason)
        raise JudgeError(f"{self._solution.name} fails {test.name}, which runs apart from the others: {result.message}")

    def _require_a_failure(self, worker: Worker, tests: Sequence[Test]) -> None:
        """Otherwise the tests use some other code than the submission, and everyone would get full marks."""
        empty = Source("empty", (("empty" + self._language.extensions[0], b""),), self._language.id)
        try:
            built = CompiledSubmission(worker, self._problem, empty)
        except CompileError:  # an included file needs the submission
            return
        groups = {"unit test": tests}
        if self._language.id in C_FAMILY:  # where each file finds what it tests by its own includes
            names = [file_of(test).name for test in tests]
            groups = {
                f"test in {name}": [test for test, own in zip(tests, names, strict=True) if own == name]
                for name in names
            }
        for which, group in groups.items():
            if all(built.run_test(worker, test).verdict is Verdict.AC for test in group):
                remedy = "set `file_name` to the file that they test, and keep no other copy of it in the problem"
                raise JudgeError(f"an empty file passes every {which}; {remedy}")


def _weight(test: Listed, file: TestFile) -> float | None:
    try:
        if not test.weight or 0 <= float(test.weight) < math.inf:
            return float(test.weight) if test.weight else None
    except ValueError:
        pass
    raise JudgeError(f"{file.name}: the weight of {test.name} is {test.weight}; give a number that is not negative")
