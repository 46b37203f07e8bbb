"""Runs a problem's checker alone."""

import os
from pathlib import Path

from checkers.outcome import AnswerNeeded
from judge import text
from judge.cache import blobs
from judge.errors import JudgeError, UsageError
from judge.model.events import Listener
from judge.model.package import Package
from judge.model.problem import Blob, Test
from judge.model.results import TestResult, Verdict
from judge.session.options import Options, refuse_unit_tests
from judge.session.session import Session


def check(
    package: Package, given: Path, output: Path, answer: Path | None, options: Options, listener: Listener
) -> TestResult:
    refuse_unit_tests(package, "check")
    printed = text.normalize(_read(output))
    with Session(options, listener, [package]) as session, session.cache.trimming_paused():
        from judge.graders import checking  # late, as in session.py
        from judge.graders.sources import checker_for_tests

        def blob(path: Path) -> Blob:
            if path.is_file():
                return blobs.import_file(session.cache, str(path))
            return blobs.store(session.cache, text.normalize(_read(path)))  # a pipe

        if package.rules.interactor and not package.checker.source:
            raise UsageError(f"{package.location}: is interactive, so there is no output to check; use `judge run`")
        if package.checker.source:
            session.builder.key(package.checker.source)
        # Some formats give the checker flags by test. An input from elsewhere gets those of the last test.
        same = (
            test for test in package.tests if test.input and os.path.realpath(test.input) == os.path.realpath(given)
        )
        setup = next(same, package.tests[-1]).setup
        test = Test(str(given), blob(given), blob(answer) if answer else None, setup=setup)
        checker = checker_for_tests(package.checker, lambda: test.blobs, session.builder)
        try:
            outcome = session.call(lambda worker: checking.check(worker, checker, test, printed, caller=None))
        except AnswerNeeded:
            raise UsageError(f"the checker of {package.name} reads the jury's answer; give ANSWER too") from None
        except JudgeError as error:
            return TestResult(test.name, Verdict.JE, str(error))
    return TestResult(test.name, outcome.verdict, outcome.message, share=outcome.share)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: {error.strerror}") from None
