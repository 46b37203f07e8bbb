"""Deadlines, extensions and late penalties."""

import math
from datetime import datetime, timedelta
from fractions import Fraction

from judge.model.contest import Settings


def due_for(settings: Settings, name: str) -> datetime | None:
    return settings.extensions.get(name, settings.due)


def days_late(settings: Settings, name: str, time: datetime) -> int:
    """Each day that has begun counts. Work that arrives at the very moment of the deadline is on time."""
    due = due_for(settings, name)
    return math.ceil((time - due) / timedelta(days=1)) if due and time > due else 0


def share_kept(settings: Settings, name: str, time: datetime) -> Fraction:
    """The share of its points that work handed in at this time keeps."""
    return max(Fraction(), 1 - settings.late_penalty * days_late(settings, name, time) / 100)
