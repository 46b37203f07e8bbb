"""What people read: the words of a contest or of an assignment, its times, and its teams' names."""

from collections import Counter
from collections.abc import Collection
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from judge import text
from judge.model.contest import Settings, Team


class Words(NamedTuple):
    """Each field is named for the contest's word."""

    contest: str
    team: str
    jury: str
    score: str
    points: str  # the heading of a total
    scoreboard: str


_CONTEST = Words("contest", "team", "jury", "score", "points", "scoreboard")
_ASSIGNMENT = Words("assignment", "student", "teacher", "mark", "mark", "marks")


def is_assignment(settings: Settings) -> bool:
    """Whether it gives marks rather than ranks: it has a deadline, or each student's best or last work is private."""
    is_private_work = settings.scoreboard == "private" and settings.rule != "ioi"
    return settings.rule != "icpc" and (settings.due is not None or is_private_work)


def words_for(settings: Settings) -> Words:
    return _ASSIGNMENT if is_assignment(settings) else _CONTEST


def shown_zone(settings: Settings) -> tzinfo | None:
    """The one that times are shown in: the contest's, or with None, this machine's."""
    return settings.zone if settings.timezone else None


def shown_time(settings: Settings, moment: datetime) -> str:
    return f"{moment.astimezone(shown_zone(settings)):%a %d %b %Y, %H:%M %Z}"


def clock(elapsed: timedelta) -> str:
    """As in 1:05:09."""
    minutes, seconds = divmod(int(abs(elapsed.total_seconds())), 60)
    return f"{'-' if elapsed < timedelta() else ''}{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def distinct_names(teams: Collection[Team]) -> dict[str, str]:
    """By id. A name that several teams have is followed by the id."""
    names = {team.id: text.one_line(team.name) for team in teams}
    uses = Counter(map(str.casefold, names.values()))
    return {key: f"{name} ({key})" if uses[name.casefold()] > 1 else name for key, name in names.items()}
