"""Which tests count, and what they earn. Pure."""

from collections.abc import Generator
from fractions import Fraction
from typing import NamedTuple

from judge.model.problem import Case, Group
from judge.model.results import TestResult, Verdict

_FINEST_SHARE = 10**9  # so that a checker's 1/3 is a third


class Tally(NamedTuple):
    score: Fraction
    failure: TestResult | None  # the test that gives the verdict


def walk(node: Case | Group) -> Generator[int, TestResult, Tally]:
    """Judges one test at a time: yields the index of each test that it needs, and is sent the result.

    The tests that it asks for are the tests that count, in whatever order they were really run.
    """
    if isinstance(node, Case):
        result = yield node.test
        if result.verdict is Verdict.AC:
            return Tally(node.points, None)
        return Tally(node.points * Fraction(result.share).limit_denominator(_FINEST_SHARE), result)
    score, failure = Fraction(), None
    for member in node.members:
        tally = yield from walk(member)
        if tally.failure and (tally.failure.verdict is Verdict.JE or node.rule == "all"):
            return Tally(Fraction(), tally.failure)
        score += tally.score
        failure = failure or tally.failure
    return Tally(node.points if node.rule == "all" else score, failure)
