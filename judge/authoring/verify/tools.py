"""Runs the setter's own tests of the validators and the checker."""

from functools import partial
from pathlib import Path

from checkers.outcome import AnswerNeeded
from judge import text
from judge.cache import blobs
from judge.errors import JudgeError
from judge.graders import checking
from judge.graders.worker import Worker
from judge.model.events import Notice
from judge.model.package import Package, ToolTest
from judge.model.problem import Test
from judge.model.results import Finding, Verdict
from judge.session.session import Session
from judge.session.validation import Validation, first_error


def tool_findings(session: Session, package: Package, has_every_validator: bool) -> list[Finding]:
    """Without every validator, nothing shows whether an invalid input would be rejected."""
    has_outputs = not package.rules.interactor or package.checker.source is not None
    tests = [
        test for test in package.tool_tests if (has_outputs if test.output else test.is_valid or has_every_validator)
    ]
    if skipped := len(package.tool_tests) - len(tests):
        reason = "the program that they test is not run"
        session.emit(Notice(f"{package.name}: skipped {text.count(skipped, 'test')} of its own programs: {reason}"))
    found = session.map(f"{package.name}: testing the validators and the checker", partial(_finding, package), tests)
    session.release_hosts()
    return list(filter(None, found))


def _finding(package: Package, worker: Worker, tool_test: ToolTest) -> Finding | None:
    cache = worker.builder.cache
    given = blobs.import_file(cache, tool_test.input)
    if tool_test.keeps_line_ends:
        given = blobs.store(cache, Path(tool_test.input).read_bytes())
    answer = blobs.import_file(cache, tool_test.answer) if tool_test.answer else None
    test = Test(tool_test.name, given, answer, setup=tool_test.setup)
    output = text.normalize(Path(tool_test.output).read_bytes()) if tool_test.output else b""
    if tool_test.output:
        kind, mistake = "failed-checker-test", _checker_mistake(package, worker, tool_test, test, output)
    else:
        kind, mistake = "failed-validator-test", _validator_mistake(package, worker, tool_test, test)
    if not mistake:
        return None
    message = f"{test.name}: {mistake}"
    return Finding(
        kind=kind, message=message, problem=package.name, input=blobs.excerpt(given), output=text.head(output)
    )


def _validator_mistake(package: Package, worker: Worker, tool_test: ToolTest, test: Test) -> str | None:
    calls = [Validation(each, tool_test.validator_args.get(each.source.name, ())) for each in package.validators]
    reason = first_error(worker, calls, test)
    if tool_test.is_valid:
        return reason and f"this input is meant to be valid, and is rejected: {reason}"
    return None if reason else "this input is meant to be invalid, and no validator rejects it"


def _checker_mistake(package: Package, worker: Worker, tool_test: ToolTest, test: Test, output: bytes) -> str | None:
    try:
        checked = checking.check(worker, package.checker, test, output, caller=None)
        verdict, message = checked.verdict, checked.message
    except AnswerNeeded:
        return "the checker needs an answer, and this test has none; add it"
    except JudgeError as error:
        verdict, message = Verdict.JE, str(error)
    if verdict in tool_test.verdicts:
        return None
    return f"expected {min(tool_test.verdicts)} from the checker, got {verdict}" + (f": {message}" if message else "")
