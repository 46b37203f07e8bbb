"""How much room a time limit leaves on each side."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from judge.authoring.verify.examples import OVERRUN, Verified
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.results import Margin, Result, Verdict
from judge.session.session import Session

_ROOM_BELOW = 2.0  # the limit should be this many times the slowest accepted run
_ROOM_ABOVE = 1.5  # a too-slow submission should take this many times the limit
_SUGGESTED_FACTOR = 3.0  # a suggested limit is this many times the slowest accepted run, where that fits
_RETRY_FACTOR, _RETRY_S = 5, 10  # an accepted submission that timed out runs again with the larger of these limits


def margin_of(session: Session, problem: Problem, verified: Sequence[Verified]) -> Margin | None:
    limit = problem.limits.time_s
    longer = replace(problem, limits=replace(problem.limits, time_s=max(limit * _RETRY_FACTOR, _RETRY_S)))
    if not (accepted := _accepted_times(session, longer, verified)):
        return None
    slowest, fastest = max(accepted), min(_too_slow_times(session, problem, verified), default=None)
    stopped = fastest is not None and fastest >= limit * OVERRUN
    margin = Margin(
        problem=problem.name,
        time_limit=limit,
        slowest_accepted=slowest,
        accepted_stopped=slowest >= longer.limits.time_s,
        fastest_too_slow=fastest,
        stopped=stopped,
        suggested_limit=suggested_limit(slowest, None if stopped else fastest),
    )
    if slowest * _ROOM_BELOW > limit or (fastest and fastest < limit * _ROOM_ABOVE):
        below = f"the slowest accepted submission takes {slowest:.2f} s{' or more' if margin.accepted_stopped else ''}"
        above = f" and the fastest too-slow one {fastest:.2f} s{' or more' if stopped else ''}" if fastest else ""
        remedy = f"try {margin.suggested_limit:g} s, or tests that part them further"
        session.emit(Notice(f"{problem.name}: thin margin: {below}{above}, against a limit of {limit:g} s; {remedy}"))
    return margin


def _accepted_times(session: Session, longer: Problem, verified: Sequence[Verified]) -> list[float]:
    """Of the right submissions, and of the others on the subtasks that they must pass."""
    must_pass = [(each, _tests_to_pass(each)) for each in verified]
    jobs = [
        replace(each.job, problem=longer)
        for each, names in must_pass
        if any(test.verdict is Verdict.TLE and test.name in names for test in each.result.tests)
    ]
    retried = session.judge_all(f"{longer.name}: timing", jobs) if jobs else []
    again = {result.submission: result for result in retried}
    times = []
    for each, names in must_pass:
        result = again.get(each.result.submission, each.result)
        tests = [test for test in result.tests if test.name in names and test.verdict is not Verdict.SKIPPED]
        if tests and all(test.verdict in (Verdict.AC, Verdict.PA, Verdict.TLE) for test in tests):
            times.append(max(test.time_s for test in tests) / _factor(longer, result))
    return times


def _tests_to_pass(verified: Verified) -> set[str]:
    example, result = verified.example, verified.result
    if example.accepted or (result.verdict is Verdict.AC and not verified.finding):
        return {test.name for test in result.tests}
    passing = [each for each in example.expectations if each.permitted and each.permitted <= {Verdict.AC, Verdict.PA}]
    return {name for each in passing for name in each.tests or ()}


def _too_slow_times(session: Session, problem: Problem, verified: Sequence[Verified]) -> list[float]:
    def time_of(result: Result) -> float:
        return result.time_s / _factor(problem, result)

    limit = problem.limits.time_s
    slow = [each for each in verified if each.example.too_slow and time_of(each.result) > limit]
    # Judging stopped at the first slow test, and a later one may be slower.
    narrow = [replace(each.job, all_tests=True) for each in slow if time_of(each.result) < limit * _ROOM_ABOVE]
    times = [time_of(each.result) for each in slow if time_of(each.result) >= limit * _ROOM_ABOVE]
    return [*times, *map(time_of, session.judge_all(f"{problem.name}: timing", narrow) if narrow else ())]


def _factor(problem: Problem, result: Result) -> float:
    return problem.limits.time_factors.get(result.language or "", 1)


def suggested_limit(slowest_accepted: float, fastest_too_slow: float | None) -> float:
    """A multiple of half a second; or, if that is too near the too-slow submission, the geometric mean of the two.

    If no limit can part the two, it lets the accepted one pass.
    """
    comfortable = max(math.ceil(slowest_accepted * _SUGGESTED_FACTOR * 2) / 2, 1)
    if fastest_too_slow is None or not slowest_accepted < fastest_too_slow < comfortable * _ROOM_ABOVE:
        return comfortable
    return float(f"{math.sqrt(max(slowest_accepted, 0.01) * fastest_too_slow):.2g}")
