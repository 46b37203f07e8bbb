"""The changes that make up a contest. The results database stores each by its class's and its fields' names."""

from datetime import datetime, timedelta

from msgspec import Struct

from judge.model.contest import Lineup, Team
from judge.model.live import Clarification, Entry, Ruling


class _Change(Struct, frozen=True, kw_only=True, tag=True, omit_defaults=True):
    time: datetime
    by: str = ""  # the jury's username, if the jury did it


class FilesRead(_Change, frozen=True):
    """The first start, or a later reading that found the files changed."""

    lineup: Lineup


class ClockPassed(_Change, frozen=True):
    """The start, the freeze or the end. It gives the event feed the same order after a restart."""


class Submitted(_Change, frozen=True):
    entry: Entry


class Ruled(_Change, frozen=True):
    submission: int
    ruling: Ruling


class Ignored(_Change, frozen=True):
    submission: int
    reason: str


class Restored(_Change, frozen=True):
    submission: int
    reason: str


class Clarified(_Change, frozen=True):
    clarification: Clarification


class TeamAdded(_Change, frozen=True):
    team: Team
    username: str


class PasswordReset(_Change, frozen=True):
    username: str


class Rescheduled(_Change, frozen=True):
    start: datetime
    duration: timedelta | None
    freeze: timedelta | None


class ProblemMended(_Change, frozen=True):
    problem: str


class RejudgeApplied(_Change, frozen=True):
    problem: str
    count: int


class Thawed(_Change, frozen=True):
    pass


class Finalized(_Change, frozen=True):
    pass


Change = (
    FilesRead
    | ClockPassed
    | Submitted
    | Ruled
    | Ignored
    | Restored
    | Clarified
    | TeamAdded
    | PasswordReset
    | Rescheduled
    | ProblemMended
    | RejudgeApplied
    | Thawed
    | Finalized
)
