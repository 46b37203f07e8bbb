"""Whether a team may submit now, and how many more times."""

from datetime import datetime
from typing import Literal, NamedTuple

from judge.contest.state import Contest
from judge.model.record import Cell

# `ready` is within a contest that has windows, before the team has pressed Start.
Stage = Literal["early", "ready", "running", "over", "practice"]


class Allowance(NamedTuple):
    left: int | None  # submissions to this problem; None for any number
    wait_until: datetime | None  # the end of the interval, if that is still to come


def stage(contest: Contest, person: int, now: datetime) -> Stage:
    """Practice waits for the last team, so that nobody gets verdicts for free while another still competes."""
    phase, own = contest.phase(now), contest.settings_of(person)
    if not phase.started:
        return "early"
    if phase.ended or phase.finalized:
        return "practice" if own.practice_after_end else "over"
    if own.end and own.end <= now:
        return "over"
    return "ready" if own.window and not contest.schedule.window_start(person) else "running"


def allowance(contest: Contest, cell: Cell, now: datetime) -> Allowance:
    """Practice, and a submission that the jury ignores, use up none of the cap. Both start the interval."""
    settings = contest.settings
    sent = [each for each in contest.work(cell).submissions if not each.path]
    left = None
    if settings.max_submissions and stage(contest, cell.person, now) != "practice":
        left = max(settings.max_submissions - sum(map(contest.counts, sent)), 0)
    next_time = sent[-1].time + settings.submission_interval if sent and settings.submission_interval else now
    return Allowance(left, next_time if next_time > now else None)
