"""How much room a time limit leaves on each side."""

import math
from collections.abc import Sequence

from msgspec.structs import replace

from judge.authoring.verify.examples import OVERRUN, Verified
from judge.model.events import Notice
from judge.model.problem import Problem
from judge.model.results import Margin, Result, Verdict
from judge.workflows.session import Session

_ROOM_BELOW = 2.0  # the limit should be this many times the slowest accepted run
_ROOM_ABOVE = 1.5  # a too-slow submission should take this many times the limit
_SUGGESTED_FACTOR = 3.0  # a suggested limit is this many times the slowest accepted run, where that fits


def margin_of(session: Session, problem: Problem, verified: Sequence[Verified]) -> Margin | None:
    limit = problem.limits.time_s

    def time_of(result: Result) -> float:
        return result.time_s / problem.limits.time_factors.get(result.language or "", 1)

    accepted = [time_of(each.result) for each in verified if each.result.verdict is Verdict.AC and not each.finding]
    if not accepted:
        return None
    slow = [each for each in verified if each.example.too_slow and time_of(each.result) > limit]
    # Judging stopped at the first slow test, and a later one may be slower.
    narrow = [replace(each.job, all_tests=True) for each in slow if time_of(each.result) < limit * _ROOM_ABOVE]
    too_slow = [time_of(each.result) for each in slow if time_of(each.result) >= limit * _ROOM_ABOVE]
    too_slow += map(time_of, session.judge_all(f"{problem.name}: timing", narrow) if narrow else ())
    slowest, fastest = max(accepted), min(too_slow, default=None)
    stopped = fastest is not None and fastest >= limit * OVERRUN
    suggested = suggested_limit(slowest, None if stopped else fastest)
    if slowest * _ROOM_BELOW > limit or (fastest and fastest < limit * _ROOM_ABOVE):
        above = f" and the fastest too-slow one {fastest:.2f} s{' or more' * stopped}" if fastest else ""
        session.emit(
            Notice(
                f"{problem.name}: thin margin: the slowest accepted submission takes {slowest:.2f} s{above}, "
                f"against a limit of {limit:g} s; try {suggested:g} s, or tests that part them further"
            )
        )
    return Margin(
        problem=problem.name,
        time_limit=limit,
        slowest_accepted=slowest,
        fastest_too_slow=fastest,
        stopped=stopped,
        suggested_limit=suggested,
    )


def suggested_limit(slowest_accepted: float, fastest_too_slow: float | None) -> float:
    """A multiple of half a second; or, if that is too near the too-slow submission, the geometric mean of the two."""
    comfortable = max(math.ceil(slowest_accepted * _SUGGESTED_FACTOR * 2) / 2, 1)
    if fastest_too_slow is None or comfortable * _ROOM_ABOVE <= fastest_too_slow:
        return comfortable
    return float(f"{math.sqrt(max(slowest_accepted, 0.01) * fastest_too_slow):.2g}")
