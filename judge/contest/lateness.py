"""Deadlines, extensions and late penalties."""

import math
from datetime import datetime, timedelta
from fractions import Fraction

from judge.model.contest import Settings
from judge.model.results import Lateness


def due_for(settings: Settings, name: str) -> datetime | None:
    return _extension(settings, name) or settings.due


def days_late(settings: Settings, name: str, time: datetime) -> int:
    """Each day that has begun counts. Work that arrives at the very moment of the deadline is on time."""
    due = due_for(settings, name)
    return math.ceil((time - due) / timedelta(days=1)) if due and time > due else 0


def share_kept(settings: Settings, name: str, time: datetime) -> Fraction:
    """The share of its points that work handed in at this time keeps."""
    return 1 - _penalty(settings, days_late(settings, name, time)) / 100


def lateness(settings: Settings, name: str, time: datetime | None, flagged: bool = False) -> Lateness:
    """Work with no time is on time unless a course site flagged it, which counts as a day without an extension."""
    extension = _extension(settings, name)
    if time and settings.end and time >= settings.end:
        return Lateness(after_end=True, penalty=Fraction(100))
    if time and ((days := days_late(settings, name, time)) or (settings.due and time > settings.due)):
        return Lateness(days=days, penalty=_penalty(settings, days), extension=extension)
    if flagged and not time and (settings.due or settings.late_penalty):
        days = 0 if extension else 1
        return Lateness(days=days, penalty=_penalty(settings, days), flagged=True, extension=extension)
    return Lateness()


def _extension(settings: Settings, name: str) -> datetime | None:
    """None once the class's deadline has been moved past it."""
    extension = settings.extensions.get(name)
    return None if extension and settings.due and extension < settings.due else extension


def _penalty(settings: Settings, days: int) -> Fraction:
    return min(settings.late_penalty * days, Fraction(100))
