"""Judges a problem's example submissions, and compares each result with what is expected."""

from collections.abc import Collection, Sequence
from fractions import Fraction
from typing import NamedTuple

from msgspec.structs import replace

from judge.errors import UsageError
from judge.languages.pypy import allows_pypy, wants_pypy
from judge.model.events import Notice
from judge.model.job import Job
from judge.model.package import Example, Expectation, Package
from judge.model.problem import Problem
from judge.model.results import Evidence, Finding, Result, TestResult, Verdict
from judge.session.session import Session

_SCORE_SLACK = Fraction(1, 10**4)  # authors write scores with few digits
OVERRUN = 2.0


class _Mismatch(NamedTuple):
    message: str
    test: TestResult | None = None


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
            reason = error.reason_for(example.source.name)
            session.emit(Notice(f"{package.name}: skipped {example.source.name}: {reason}"))
    sources = [each.source for each in runnable if each.source.language == "python"]
    if meant := [source.name for source in sources if wants_pypy(source, package.rules)]:
        which = meant[0] + (f" and {len(meant) - 1} more" if len(meant) > 1 else "")
        remedy = "install PyPy 3" if allows_pypy(package.rules, ()) else "allow the language `pypy`"
        session.emit(
            Notice(f"{package.name}: ran {which} with Python, not PyPy as meant, which may be too slow; {remedy}")
        )
    return runnable


def example_job(session: Session, problem: Problem, example: Example) -> Job:
    if example.too_slow:
        problem = replace(problem, limits=replace(problem.limits, overrun=OVERRUN))
    return Job(problem, example.source, session.options.all_tests or _needs_every_test(example))


def judge_examples(session: Session, problem: Problem, examples: Sequence[Example]) -> list[Verified]:
    jobs = [example_job(session, problem, each) for each in examples]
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


def _needs_every_test(example: Example) -> bool:
    """Unless only acceptance is permitted, a later test may break an expectation or be the one to meet it."""
    return any(
        each.required or each.message or each.tests is not None or not (each.permitted or set()) <= {Verdict.AC}
        for each in example.expectations
    )


def mismatch(expected: Expectation, result: Result) -> _Mismatch | None:
    if expected.verdicts is not None and result.verdict not in expected.verdicts:
        got = _described(result.failure or result)
        if not expected.or_partial_score:
            return _Mismatch(f"expected {_either(expected.verdicts)}, got {got}", result.failure)
        if not 0 < (earned := result.score or 0) < result.max_score:
            return _Mismatch(f"expected part of the points, got {'all' if earned else 'none'}: {got}", result.failure)
    if expected.verdicts is None and result.verdict in (Verdict.CE, Verdict.JE):
        return _Mismatch(f"got {_described(result.failure or result)}", result.failure)
    tests = [test for test in result.tests if expected.tests is None or test.name in expected.tests]
    tests = [test for test in tests if test.verdict is not Verdict.SKIPPED]
    where = f" in group {expected.group}" if expected.group else ""
    for test in tests:
        if expected.permitted is not None and test.verdict not in expected.permitted:
            return _Mismatch(f"expected only {_either(expected.permitted)}{where}, got {_described(test)}", test)
    if expected.required is not None and not any(test.verdict in expected.required for test in tests):
        return _Mismatch(
            f"expected {_either(expected.required)} for some test{where}, got {_either({t.verdict for t in tests})}"
        )
    if expected.message and not any(expected.message in test.message for test in tests):
        return _Mismatch(f"expected the checker to say {expected.message!r}, and it never did")
    if expected.score:
        low, high = expected.score
        score = next((group.score for group in result.groups if group.name == expected.group), result.score) or 0
        if not low - _SCORE_SLACK <= score <= high + _SCORE_SLACK:
            wanted = f"{float(low):g}" + (f" to {float(high):g}" if high != low else "")
            return _Mismatch(
                f"expected {wanted} points{f' for {expected.group}' if expected.group else ''}, got {float(score):g}"
            )
    return None


def _either(verdicts: Collection[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts) or "nothing"


def _described(outcome: Result | TestResult) -> str:
    where = f" on {outcome.name}" if isinstance(outcome, TestResult) else ""
    return f"{outcome.verdict}{where}" + (f": {outcome.message}" if outcome.message else "")
