"""Holds problems to what their authors say of them."""

from collections.abc import Iterator, Sequence

from judge.errors import JudgeError, UsageError
from judge.grading.attempt import Job
from judge.grading.testing import excerpt
from judge.grading.worker import Worker
from judge.model.events import Listener, Notice
from judge.model.package import Example, Package
from judge.model.problem import Problem, Test
from judge.model.results import Finding, Report, Result, Verdict
from judge.prepare import jury
from judge.workflows.batch import Batch
from judge.workflows.options import Options
from judge.workflows.session import Session


def verify(packages: Sequence[Package], options: Options, listener: Listener | None = None) -> Report:
    results: list[Result] = []
    findings: list[Finding] = []
    with Session(options, listener, packages) as session:
        for package in packages:
            try:
                problem = session.prepare(package)
                findings += _illegal_inputs(session, package, problem)
            except JudgeError as error:
                findings.append(Finding(kind="broken-program", message=str(error), problem=package.name))
                continue
            examples = list(_runnable_examples(session, package))
            jobs = [Job(problem, example.source, options.all_tests) for example in examples]
            judged = Batch(session).judge_all(f"{package.name}: judging", jobs)
            for example, result in zip(examples, judged, strict=True):
                results.append(result)
                findings += _surprises(package, example, result)
        return session.report(results, findings)


def _illegal_inputs(session: Session, package: Package, problem: Problem) -> list[Finding]:
    def examine(worker: Worker, test: Test) -> Finding | None:
        for validator in package.validators:
            if reason := jury.objection(worker, validator, test.input):
                message = f"{test.name}: {reason}"
                return Finding(kind="invalid-input", message=message, problem=package.name, input=excerpt(test.input))
        return None

    tests = problem.tests if package.validators else ()
    found = session.crew.map(f"{package.name}: validating", examine, tests, session.emit)
    for worker in session.crew.workers:
        worker.release_hosts()
    return [finding for finding in found if finding]


def _runnable_examples(session: Session, package: Package) -> Iterator[Example]:
    reference = [Example(package.solution, frozenset([Verdict.AC]))] if package.solution else []
    for example in (*reference, *package.examples):
        try:
            yield Example(session.with_language(example.source), example.verdicts)
        except UsageError as error:
            reason = str(error).removeprefix(f"{example.source.name}: ")
            session.emit(Notice(f"{package.name}: skipped {example.source.name}: {reason}"))


def _surprises(package: Package, example: Example, result: Result) -> Iterator[Finding]:
    if result.verdict in example.verdicts:
        return
    failure = result.failure
    expected = " or ".join(verdict for verdict in Verdict if verdict in example.verdicts)
    got = result.verdict + (f" on {failure.name}" if failure else "") + (f": {result.message}" * bool(result.message))
    yield Finding(
        kind="unexpected-verdict",
        message=f"{result.submission}: expected {expected}, got {got}",
        problem=package.name,
        submission=result.submission,
        input=failure.evidence.input if failure and failure.evidence else "",
        output=failure.evidence.output if failure and failure.evidence else "",
    )
