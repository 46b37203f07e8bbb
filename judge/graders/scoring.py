"""Which tests count, and what they earn. Pure."""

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


Walk = Generator[int, TestResult, Tally]


class Scorer:
    """Judges one test at a time: `walk` yields the index of each test that it needs, and is sent the result.

    The tests that it asks for are the tests that count, in whatever order they were really run.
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
                tally = _case(member, (yield member.test))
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
        return Tally(_score(group, tallies), _failure(group, tallies))


def outcome(group: Group, tally: Tally) -> tuple[Verdict, str]:
    """Some formats accept a submission that has not earned everything. We call that partly accepted."""
    if tally.failure:
        return tally.failure.verdict, tally.failure.message
    if tally.score < group.points - _ROUNDING and not group.unbounded:
        return Verdict.PA, f"earned {float(tally.score):g} of {float(group.points):g} points"
    return Verdict.AC, ""


def _case(case: Case, result: TestResult) -> Tally:
    failure = FailedTest(case.test, result.verdict, result.message)
    if result.verdict not in (Verdict.AC, Verdict.PA):
        return Tally(case.consolation, failure)
    if result.points is None:
        score = (
            case.points
            if result.share == 1
            else case.points * Fraction(result.share).limit_denominator(_MAX_DENOMINATOR)
        )
    else:
        score = Fraction(result.points).limit_denominator(_MAX_DENOMINATOR)
        if not case.unbounded:
            if case.points and not 0 <= score <= case.points + _ROUNDING:
                message = (
                    f"the checker gave {result.points:g} points on {result.name}, which has {float(case.points):g}"
                )
                return Tally(Fraction(), FailedTest(case.test, Verdict.JE, message))
            score = case.points if score >= case.points - _ROUNDING else max(score, Fraction())
            if score < case.points and not case.partial_passes:
                return Tally(score, FailedTest(case.test, Verdict.PA, result.message))
    return Tally(score, None if result.verdict is Verdict.AC or case.partial_passes else failure)


def _score(group: Group, tallies: Sequence[Tally]) -> Fraction:
    if group.rule == "all":
        return Fraction() if any(tally.failure for tally in tallies) else group.points
    return combined(group.rule, [tally.score for tally in tallies] or [Fraction()])


def _failure(group: Group, tallies: Sequence[Tally]) -> FailedTest | None:
    failures = [tally.failure for tally in tallies if tally.failure]
    if not failures or group.verdict == "accepted" or (group.any_passes and len(failures) < len(tallies)):
        return None
    return min(failures, key=lambda each: (_WORST_FIRST.index(each.verdict) * (group.verdict == "worst"), each.test))
