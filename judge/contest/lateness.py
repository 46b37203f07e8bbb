"""Deadlines, extensions and late penalties."""

from datetime import UTC, datetime, timedelta
from fractions import Fraction

from judge.model.contest import Settings, Team
from judge.model.record import Submission
from judge.model.results import Lateness

ON_TIME = Lateness()
_ALL_POINTS = Fraction(100)


def due_for(settings: Settings, team: Team | None) -> datetime | None:
    return _extension(settings, team) or settings.due


def is_within_contest(settings: Settings, submission: Submission) -> bool:
    """Whether it came between the start and the end. One with no time always did."""
    return not submission.submitted_at or not (_is_early(settings, submission) or _is_after_end(settings, submission))


def lateness(settings: Settings, team: Team, submission: Submission) -> Lateness:
    """Work with no time is on time unless a course site flagged it, which counts as a day without an extension."""
    if submission.practice:
        return Lateness(practice=True)
    extension = _extension(settings, team)
    if not submission.submitted_at:
        if not (submission.late and (settings.due or settings.late_penalty)):
            return ON_TIME
        days = 0 if extension else 1
        return Lateness(days=days, penalty=_penalty(settings, days), flagged=True, extension=extension)
    if _is_early(settings, submission):
        return Lateness(before_start=True, penalty=_ALL_POINTS)
    if _is_after_end(settings, submission):
        return Lateness(after_end=True, penalty=_ALL_POINTS)
    if not (due := extension or settings.due) or submission.time <= (settings.due or due) + settings.grace:
        return ON_TIME
    days = _days_late(settings, due + settings.grace, submission.time)
    return Lateness(days=days, penalty=_penalty(settings, days), extension=extension)


def _is_early(settings: Settings, submission: Submission) -> bool:
    return bool(settings.start and not settings.starts_when_served and submission.time < settings.start)


def _is_after_end(settings: Settings, submission: Submission) -> bool:
    return bool((end := settings.end) and submission.time >= end)


def _days_late(settings: Settings, deadline: datetime, time: datetime) -> int:
    """The days that have begun. Each ends at the deadline's hour, also when the clocks have changed."""
    if time <= deadline:
        return 0
    local = deadline.astimezone(settings.zone or deadline.tzinfo)
    days = max((time - deadline).days, 1)
    while (local + timedelta(days=days)).astimezone(UTC) < time:
        days += 1
    return days


def _extension(settings: Settings, team: Team | None) -> datetime | None:
    """The team's own deadline, unless the class's has been moved past it."""
    extension = team.extension if team else None
    return None if extension and settings.due and extension < settings.due else extension


def _penalty(settings: Settings, days: int) -> Fraction:
    return min(settings.late_penalty * days, _ALL_POINTS)
