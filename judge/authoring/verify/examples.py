"""Judges a problem's example submissions, and compares each result with what is expected."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from judge.authoring.verify.expectations import mismatch, needs_every_test
from judge.errors import UsageError
from judge.model.events import Notice
from judge.model.job import Job
from judge.model.package import Example, Package
from judge.model.problem import Problem
from judge.model.results import Evidence, Finding, Result
from judge.workflows.session import Session

OVERRUN = 2.0


class Verified(NamedTuple):
    example: Example
    job: Job
    result: Result
    finding: Finding | None


def runnable_examples(session: Session, package: Package) -> list[Example]:
    runnable = []
    for example in package.all_examples:
        try:
            runnable.append(replace(example, source=session.with_language(example.source, package.rules)))
        except UsageError as error:
            reason = str(error).removeprefix(f"{example.source.name}: ")
            session.emit(Notice(f"{package.name}: skipped {example.source.name}: {reason}"))
    return runnable


def judge_examples(session: Session, problem: Problem, examples: Sequence[Example]) -> list[Verified]:
    lenient = replace(problem, limits=replace(problem.limits, overrun=OVERRUN))
    jobs = [
        Job(lenient if each.too_slow else problem, each.source, session.options.all_tests or needs_every_test(each))
        for each in examples
    ]
    results = session.judge_all(f"{problem.name}: judging", jobs)
    return [
        Verified(example, job, result, _finding(problem, example, result))
        for example, job, result in zip(examples, jobs, results, strict=True)
    ]


def _finding(problem: Problem, example: Example, result: Result) -> Finding | None:
    mismatches = (mismatch(expectation, result) for expectation in example.expectations)
    if not (found := next(filter(None, mismatches), None)):
        return None
    evidence = (found.test and found.test.evidence) or Evidence()
    return Finding(
        kind="unexpected-verdict",
        message=f"{result.submission}: {found.message}",
        problem=problem.name,
        submission=result.submission,
        input=evidence.input,
        output=evidence.output,
    )
