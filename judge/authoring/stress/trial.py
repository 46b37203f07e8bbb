"""Tries programs on inputs that are not among a problem's tests."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge import text
from judge.cache.blobs import excerpt, write_temporary
from judge.errors import JudgeError
from judge.graders.submission import CompiledSubmission
from judge.graders.worker import Worker
from judge.model.package import Generation, Package
from judge.model.problem import Problem, Setup, Test
from judge.model.results import TestResult, Verdict
from judge.session import jury
from judge.session.validation import Validation, first_error, subtask_validations, validations

_MAX_KINDS = 10


class FailingInput(Struct, frozen=True):
    """A legal input on which a program was not accepted."""

    input: bytes
    result: TestResult
    origin: Generation  # the call that made the input, before any shrinking


def reference_of(worker: Worker, package: Package, problem: Problem) -> CompiledSubmission | None:
    """Builds the reference solver. It keeps the problem's own limits where a flag has lowered them."""
    if not package.solution:
        return None
    worker.tool(package.solution)  # makes a compile error the problem's fault
    own, given = package.limits, problem.limits
    limits = replace(given, time_s=max(own.time_s, given.time_s), memory=max(own.memory, given.memory))
    return CompiledSubmission(worker, replace(problem, limits=limits), package.solution)


def _kinds_of_test(package: Package) -> list[tuple[list[Validation], Setup]]:
    """Each way in which the problem validates and runs a test. The last group, usually the widest, comes first."""
    if package.native:
        by_subtask = [subtask_validations(package, [each]) for each in reversed(package.subtasks)]
        return [(calls, Setup()) for calls in by_subtask or [list(map(Validation, package.validators))]]
    kinds: dict[object, tuple[list[Validation], Setup]] = {}
    for test in reversed(package.tests):
        kinds.setdefault(tuple(test.validator_args.items()), (validations(package, test), test.setup))
    return list(kinds.values())[:_MAX_KINDS]


class InputTester:
    """Shared by all workers. An input is kept in `folder` only while it is being tried."""

    def __init__(self, package: Package, reference: CompiledSubmission | None, folder: Path) -> None:
        self.package = package
        self.reference = reference
        self.needs_answers = package.checker.source is None
        self.kinds = _kinds_of_test(package)
        self._folder = folder

    def may_fail(self, call: Generation) -> bool:
        """Whether the search changed the call in a way that the generator's author did not provide for."""
        return call.lowered or not self.package.native

    @contextlib.contextmanager
    def trial(self, worker: Worker, data: bytes) -> Iterator["InputTrial"]:
        stem = self._folder / os.urandom(8).hex()
        try:
            yield InputTrial(self, worker, stem, data)
        finally:
            for suffix in (".in", ".ans"):
                stem.with_suffix(suffix).unlink(missing_ok=True)


class InputTrial:
    """One input, on which any number of programs may be tried."""

    def __init__(self, tester: InputTester, worker: Worker, stem: Path, data: bytes) -> None:
        self._tester = tester
        self._worker = worker
        self._stem = stem
        self._test = Test("generated", write_temporary(stem.with_suffix(".in"), data), None)
        self._reference_passed = False

    def validation_error(self) -> str | None:
        """Why no group would take the input. If one would, the input is from now on run as that group's tests are."""
        reasons = []
        for calls, setup in self._tester.kinds:
            self._test = replace(self._test, setup=setup)
            if not (reason := first_error(self._worker, calls, self._test)):
                return None
            reasons.append(reason)
        return reasons[0]

    def judge(self, submission: CompiledSubmission) -> TestResult:
        """Raises JudgeError rather than blame a program for an input on which the reference solver fails too."""
        result = self._run(submission)
        if result.verdict not in (Verdict.AC, Verdict.JE) and self._tester.reference and not self._reference_passed:
            own = self._run(self._tester.reference)
            if own.verdict is not Verdict.AC:
                raise self._fault(f"the reference solver gets {own.verdict}: {own.message}")
            self._reference_passed = True
        return result

    def _run(self, submission: CompiledSubmission) -> TestResult:
        if self._tester.needs_answers:
            self._add_answer()
        result = submission.run_test(self._worker, self._test)
        # Only running a problem's own checker tells whether it reads the answer.
        if result.verdict is Verdict.JE and self._add_answer():
            result = submission.run_test(self._worker, self._test)
            self._tester.needs_answers |= result.verdict is not Verdict.JE
        return result

    def _add_answer(self) -> bool:
        package = self._tester.package
        if self._test.answer or not package.solution:
            return False
        try:
            answer = jury.solve(self._worker, package.solution, package, self._test)
        except JudgeError as error:
            raise self._fault(str(error)) from None
        self._test = replace(self._test, answer=write_temporary(self._stem.with_suffix(".ans"), text.normalize(answer)))
        return True

    def _fault(self, message: str) -> JudgeError:
        return JudgeError(f"{message}\non this generated input:\n{excerpt(self._test.input)}")
