"""Compares a result with what was expected of it. Pure."""

from collections.abc import Collection
from fractions import Fraction
from typing import NamedTuple

from judge.model.package import Example, Expectation
from judge.model.results import Result, TestResult, Verdict

_SCORE_SLACK = Fraction(1, 10**4)  # authors write scores with few digits


class Mismatch(NamedTuple):
    message: str
    test: TestResult | None = None


def needs_every_test(example: Example) -> bool:
    """Unless only acceptance is permitted, a later test may break an expectation or be the one to meet it."""
    return any(
        each.required or each.message or each.tests is not None or not (each.permitted or set()) <= {Verdict.AC}
        for each in example.expectations
    )


def mismatch(expected: Expectation, result: Result) -> Mismatch | None:
    if expected.verdicts is not None and result.verdict not in expected.verdicts:
        got = _described(result.failure or result)
        if not expected.or_partial_score:
            return Mismatch(f"expected {_either(expected.verdicts)}, got {got}", result.failure)
        if not 0 < (earned := result.score or 0) < result.max_score:
            return Mismatch(f"expected part of the points, got {'all' if earned else 'none'}: {got}", result.failure)
    if expected.verdicts is None and result.verdict in (Verdict.CE, Verdict.JE):
        return Mismatch(f"got {_described(result.failure or result)}", result.failure)
    tests = [test for test in result.tests if expected.tests is None or test.name in expected.tests]
    tests = [test for test in tests if test.verdict is not Verdict.SKIPPED]
    where = f" in group {expected.group}" * bool(expected.group)
    for test in tests:
        if expected.permitted is not None and test.verdict not in expected.permitted:
            return Mismatch(f"expected only {_either(expected.permitted)}{where}, got {_described(test)}", test)
    if expected.required is not None and not any(test.verdict in expected.required for test in tests):
        return Mismatch(
            f"expected {_either(expected.required)} for some test{where}, got {_either({t.verdict for t in tests})}"
        )
    if expected.message and not any(expected.message in test.message for test in tests):
        return Mismatch(f"expected the checker to say {expected.message!r}, and it never did")
    if expected.score:
        low, high = expected.score
        score = next((group.score for group in result.groups if group.name == expected.group), result.score) or 0
        if not low - _SCORE_SLACK <= score <= high + _SCORE_SLACK:
            wanted = f"{float(low):g}" + f" to {float(high):g}" * (high != low)
            return Mismatch(
                f"expected {wanted} points{f' for {expected.group}' * bool(expected.group)}, got {float(score):g}"
            )
    return None


def _either(verdicts: Collection[Verdict]) -> str:
    return " or ".join(verdict for verdict in Verdict if verdict in verdicts) or "nothing"


def _described(outcome: Result | TestResult) -> str:
    where = f" on {outcome.name}" if isinstance(outcome, TestResult) else ""
    return f"{outcome.verdict}{where}" + f": {outcome.message}" * bool(outcome.message)
