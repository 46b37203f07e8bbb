"""Which tests count, and what they earn. Pure."""

import math
from collections.abc import Generator, Sequence
from fractions import Fraction
from typing import NamedTuple

from judge.model.results import GroupResult, TestResult, Verdict
from judge.model.scoring import Case, Group, combined

_MAX_DENOMINATOR = 10**9  # so that a checker's 1/3 is a third
_ROUNDING = Fraction(1, 10**4)
_WORST_FIRST = (Verdict.RE, Verdict.MLE, Verdict.TLE, Verdict.OLE, Verdict.WA, Verdict.PA, Verdict.SKIPPED)


class FailedTest(NamedTuple):
    test: int
    verdict: Verdict
    message: str


class Tally(NamedTuple):
    score: Fraction
    failure: FailedTest | None  # None if it passed

    @property
    def is_judge_error(self) -> bool:
        return self.failure is not None and self.failure.verdict is Verdict.JE


class Grading(NamedTuple):
    """A question for the problem's own grader: what has a group earned, if its members have earned this?"""

    args: tuple[str, ...]
    members: tuple[tuple[Verdict, Fraction], ...]


class Grade(NamedTuple):
    verdict: Verdict
    score: Fraction = Fraction()
    message: str = ""


Walk = Generator[int | Grading, TestResult | Grade, Tally]


class Scorer:
    """Judges one test at a time: `walk` yields the index of each test that it needs, and is sent the result.

    The tests that it asks for are the tests that count, in whatever order they were really run. For a group with
    a grader of its own it yields a `Grading`, and is sent the `Grade`.
    """

    def __init__(self, root: Group) -> None:
        self._root = root
        self._named = {group.name: group for group in root.groups() if group.name}
        self._tallies: dict[str, Tally] = {}
        self._skipped: set[str] = set()

    def walk(self) -> Walk:
        return self._group(self._root)

    def group_results(self) -> tuple[GroupResult, ...]:
        results = []
        for name, group in self._named.items():
            tally = None if name in self._skipped else self._tallies.get(name)
            verdict = outcome(group, tally)[0] if tally else Verdict.SKIPPED
            results.append(GroupResult(name, verdict, tally.score if tally else Fraction(), group.points))
        return tuple(results)

    def _group(self, group: Group) -> Walk:
        if group.name in self._tallies:
            return self._tallies[group.name]
        for name in group.requires:
            if failure := (yield from self._group(self._named[name])).failure:
                self._skipped.add(group.name)
                tally = Tally(Fraction(), failure)
                break
        else:
            tally = yield from self._members(group)
        if group.name:
            self._tallies[group.name] = tally
        return tally

    def _members(self, group: Group) -> Walk:
        tallies = []
        for member in group.members:
            if isinstance(member, Case):
                result = yield member.test
                assert isinstance(result, TestResult)
                tally = _case(member, result)
            else:
                tally = yield from self._group(member)
            if tally.is_judge_error:
                return Tally(Fraction(), tally.failure)
            if isinstance(member, Group) and not member.counts:
                continue
            tallies.append(tally)
            cannot_score = group.rule == "all" or (group.rule == "min" and tally.score <= 0)
            if tally.failure and (group.stops or (cannot_score and group.verdict != "worst" and not group.any_passes)):
                break
        score, failure = _score(group, tallies), _failure(group, tallies)
        if group.custom:
            score, failure = yield from _graded(group, tallies)
        if group.limit is not None and score > group.limit + _ROUNDING:
            owner = group.name or "the submission"
            message = f"{owner} earned {float(score):g} points, and its maximum is {float(group.limit):g}"
            return Tally(Fraction(), FailedTest(max(group.tests()), Verdict.JE, message))
        return Tally(Fraction() if failure and group.pays_only_if_passed else score, failure)


def _graded(group: Group, tallies: Sequence[Tally]) -> Walk:
    """A grader gives no reason, so the first member that failed in the same way stands for the group."""
    members = tuple((tally.failure.verdict if tally.failure else Verdict.AC, tally.score) for tally in tallies)
    grade = yield Grading(group.grader_args, members)
    assert isinstance(grade, Grade)
    if grade.verdict is Verdict.AC:
        return Tally(grade.score, None)
    same = (Verdict.RE, Verdict.MLE) if grade.verdict is Verdict.RE else (grade.verdict,)
    failures = (tally.failure for tally in tallies if tally.failure and tally.failure.verdict in same)
    return Tally(grade.score, next(failures, FailedTest(min(group.tests()), grade.verdict, grade.message)))


def outcome(group: Group, tally: Tally) -> tuple[Verdict, str]:
    """Some formats accept a submission that has not earned everything. We call that partly accepted."""
    if tally.failure:
        return tally.failure.verdict, tally.failure.message
    if tally.score < group.points - _ROUNDING and not group.unbounded:
        return Verdict.PA, f"earned {float(tally.score):g} of {float(group.points):g} points"
    return Verdict.AC, ""


def _case(case: Case, result: TestResult) -> Tally:
    if fault := _checker_fault(case, result):
        return Tally(Fraction(), FailedTest(case.test, Verdict.JE, f"the checker {fault}"))
    failure = FailedTest(case.test, result.verdict, result.message)
    if result.verdict not in (Verdict.AC, Verdict.PA):
        counted = result.points if case.checker_score == "counted" else None
        return Tally(exact(counted) if counted and counted > 0 else case.consolation, failure)
    if result.points is not None:
        score = exact(result.points)
        falls_short = score < case.points - _ROUNDING
        if not case.unbounded:
            score = max(score, Fraction()) if falls_short else case.points
        if (falls_short or case.points_are_partial) and not case.partial_passes:
            return Tally(score, FailedTest(case.test, Verdict.PA, result.message))
    elif result.share == 1:
        score = case.points
    else:
        score = case.points * exact(result.share)
        score = Fraction(math.floor(score)) if case.rounds_down else score
    return Tally(score, None if result.verdict is Verdict.AC or case.partial_passes else failure)


def exact(number: float) -> Fraction:
    return Fraction(number).limit_denominator(_MAX_DENOMINATOR)


def _checker_fault(case: Case, result: TestResult) -> str | None:
    """What is wrong with the score that the checker gave, or did not give."""
    points, scored = result.points, result.scored or result.points is not None
    if result.verdict is Verdict.WA and scored and case.checker_score not in ("", "counted"):
        return f"rejected {result.name}, and yet gave it a score"
    if result.verdict not in (Verdict.AC, Verdict.PA):
        return None
    if scored and case.checker_score == "forbidden":
        return f"gave a score on {result.name}, which can only pass or fail"
    if points is None:
        return f"gave no points on {result.name}, which has no maximum" if case.checker_score == "required" else None
    if points < 0 and case.checker_score:
        return f"gave {points:g} points on {result.name}, and a score cannot be negative"
    if not case.unbounded and (case.points or case.checker_score) and not 0 <= points <= case.points + _ROUNDING:
        return f"gave {points:g} points on {result.name}, which has {float(case.points):g}"
    return None


def _score(group: Group, tallies: Sequence[Tally]) -> Fraction:
    if group.rule == "all":
        return Fraction() if any(tally.failure for tally in tallies) else group.points
    return combined(group.rule, [tally.score for tally in tallies] or [Fraction()])


def _failure(group: Group, tallies: Sequence[Tally]) -> FailedTest | None:
    failures = [tally.failure for tally in tallies if tally.failure]
    if not failures or group.verdict == "accepted" or (group.any_passes and len(failures) < len(tallies)):
        return None
    return min(failures, key=lambda each: (_WORST_FIRST.index(each.verdict) * (group.verdict == "worst"), each.test))
